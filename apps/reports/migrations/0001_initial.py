import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("rooms", "0003_sponsored_rooms"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("nickname", models.CharField(max_length=64, verbose_name="当时的昵称")),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("cheating", "作弊、串通"),
                            ("abuse", "辱骂、骚扰"),
                            ("gambling", "赌博、买卖金币"),
                            ("nickname", "昵称或头像不当"),
                        ],
                        max_length=10,
                        verbose_name="原因",
                    ),
                ),
                ("note", models.CharField(blank=True, max_length=200, verbose_name="举报人的说明")),
                ("hand_id", models.CharField(blank=True, max_length=40, verbose_name="牌局号")),
                ("club_code", models.CharField(blank=True, max_length=7, verbose_name="亲友圈")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="举报时间")),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("waiting", "待处理"),
                            ("upheld", "属实，已处理"),
                            ("dismissed", "没有查到违规"),
                        ],
                        db_index=True,
                        default="waiting",
                        help_text="举报人会在大厅看到这个结论。封禁等处罚，请到被举报人的页面去做。",
                        max_length=10,
                        verbose_name="结论",
                    ),
                ),
                (
                    "remark",
                    models.CharField(
                        blank=True, help_text="玩家看不到。", max_length=200, verbose_name="处理记录"
                    ),
                ),
                ("decided_at", models.DateTimeField(null=True, verbose_name="处理时间")),
                ("acknowledged", models.BooleanField(default=False, verbose_name="举报人已读")),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="被举报人",
                    ),
                ),
                (
                    "reporter",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="举报人",
                    ),
                ),
                (
                    "room",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="rooms.room",
                        verbose_name="房间",
                    ),
                ),
            ],
            options={
                "verbose_name": "举报",
                "verbose_name_plural": "举报",
                "default_permissions": ["view", "change"],
            },
        ),
    ]
