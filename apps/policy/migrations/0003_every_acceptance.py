import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    """The player was the key. A key cannot be changed in place, so the rows move to a new table."""

    dependencies = [
        ("policy", "0002_first_terms"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="EveryAcceptance",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="acceptances",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "terms",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="policy.terms"
                    ),
                ),
                ("at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "default_permissions": [],
                "constraints": [
                    models.UniqueConstraint(fields=("player", "terms"), name="one_acceptance_a_version")
                ],
            },
        ),
        migrations.RunSQL(
            "INSERT INTO policy_everyacceptance (player_id, terms_id, at)"
            " SELECT player_id, terms_id, at FROM policy_acceptance ORDER BY at",
            "INSERT INTO policy_acceptance (player_id, terms_id, at)"
            " SELECT player_id, min(terms_id), min(at) FROM policy_everyacceptance GROUP BY player_id",
        ),
        migrations.DeleteModel("Acceptance"),
        migrations.RenameModel("EveryAcceptance", "Acceptance"),
    ]
