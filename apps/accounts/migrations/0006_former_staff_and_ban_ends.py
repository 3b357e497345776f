from typing import Any

from django.db import migrations, models


def find_former_staff(apps: Any, schema_editor: Any) -> None:
    """Only the audit trail remembers who was switched off."""
    players = apps.get_model("accounts", "Player").objects.using(schema_editor.connection.alias)
    changes = apps.get_model("common", "Change").objects.using(schema_editor.connection.alias)
    for change in changes.filter(target_model="accounts.player", before__is_staff=True).order_by("id"):
        players.filter(pk=change.target_id, is_staff=False).update(left_staff_at=change.created_at)


class Migration(migrations.Migration):
    dependencies = [
        ("common", "0001_initial"),
        ("accounts", "0005_wechat_arrivals"),
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="banned_until",
            field=models.DateTimeField(blank=True, null=True, verbose_name="封禁到"),
        ),
        migrations.AddField(
            model_name="player",
            name="left_staff_at",
            field=models.DateTimeField(blank=True, null=True, verbose_name="停用后台的时间"),
        ),
        migrations.AddField(
            model_name="player",
            name="seen_at",
            field=models.DateTimeField(blank=True, null=True, verbose_name="最近打开页面的时间"),
        ),
        migrations.AddIndex(
            model_name="player",
            index=models.Index(
                condition=models.Q(("banned_until__isnull", False)),
                fields=["banned_until"],
                name="bans_by_end",
            ),
        ),
        migrations.RunPython(find_former_staff, migrations.RunPython.noop),
    ]
