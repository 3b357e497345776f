import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0002_wechat"),
        ("rooms", "0002_public_tables"),
        ("tables", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Day",
            fields=[
                ("date", models.DateField(primary_key=True, serialize=False, verbose_name="日期")),
                ("peak_online", models.IntegerField(default=0, verbose_name="最高在线")),
                ("peak_tables", models.IntegerField(default=0, verbose_name="最多桌数")),
                ("hands", models.IntegerField(default=0, verbose_name="局数")),
                ("new_players", models.IntegerField(default=0, verbose_name="新玩家")),
                ("returning_players", models.IntegerField(default=0, verbose_name="回头玩家")),
                ("sales_fen", models.BigIntegerField(default=0, verbose_name="净销售额（元）")),
                ("cards_spent", models.BigIntegerField(default=0, verbose_name="消耗房卡")),
                ("tax", models.BigIntegerField(default=0, verbose_name="税（金币）")),
                ("coins_made", models.BigIntegerField(default=0, verbose_name="金币产出")),
                ("coins_destroyed", models.BigIntegerField(default=0, verbose_name="金币回收")),
                ("final", models.BooleanField(default=False)),
            ],
            options={
                "verbose_name": "每日数据",
                "verbose_name_plural": "每日数据",
                "permissions": [
                    ("see_play", "查看每日的人数和局数"),
                    ("see_money", "查看每日的销售额、房卡和金币"),
                ],
                "default_permissions": [],
            },
        ),
        migrations.CreateModel(
            name="OfferedRole",
            fields=[
                ("name", models.CharField(max_length=20, primary_key=True, serialize=False)),
            ],
            options={
                "default_permissions": [],
            },
        ),
        migrations.CreateModel(
            name="Complaint",
            fields=[],
            options={
                "verbose_name": "投诉查询",
                "verbose_name_plural": "投诉查询",
                "proxy": True,
                "default_permissions": ["view"],
                "indexes": [],
                "constraints": [],
            },
            bases=("rooms.room",),
        ),
        migrations.CreateModel(
            name="OpenTable",
            fields=[],
            options={
                "verbose_name": "在开的牌桌",
                "verbose_name_plural": "在开的牌桌",
                "permissions": [("dissolve_table", "解散牌桌")],
                "proxy": True,
                "default_permissions": ["view"],
                "indexes": [],
                "constraints": [],
            },
            bases=("tables.head",),
        ),
        migrations.CreateModel(
            name="Operator",
            fields=[],
            options={
                "verbose_name": "运营账号",
                "verbose_name_plural": "运营账号",
                "proxy": True,
                "default_permissions": [],
                "indexes": [],
                "constraints": [],
            },
            bases=("accounts.player",),
        ),
        migrations.CreateModel(
            name="Export",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "subject",
                    models.CharField(
                        choices=[
                            ("orders", "订单"),
                            ("entries", "流水"),
                            ("players", "玩家"),
                            ("days", "每日数据"),
                        ],
                        max_length=10,
                        verbose_name="内容",
                    ),
                ),
                ("since", models.DateTimeField(verbose_name="从")),
                ("until", models.DateTimeField(verbose_name="到")),
                ("rows", models.IntegerField(verbose_name="行数")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="导出时间")),
                (
                    "operator",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="操作人",
                    ),
                ),
            ],
            options={
                "verbose_name": "导出表格",
                "verbose_name_plural": "导出表格",
                "default_permissions": ["view", "add"],
            },
        ),
        migrations.CreateModel(
            name="Pair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tables", models.IntegerField(verbose_name="同桌次数")),
                ("expected", models.FloatField(verbose_name="碰巧应有")),
                ("hands", models.IntegerField(verbose_name="同桌局数")),
                ("given", models.BigIntegerField(verbose_name="输过去的金币")),
                ("returned", models.BigIntegerField(verbose_name="赢回来的金币")),
                ("found_at", models.DateTimeField(auto_now=True, verbose_name="统计时间")),
                (
                    "verdict",
                    models.CharField(
                        choices=[("open", "待查"), ("innocent", "没有问题"), ("handled", "已处理")],
                        default="open",
                        max_length=10,
                        verbose_name="结论",
                    ),
                ),
                ("note", models.CharField(blank=True, max_length=200, verbose_name="说明")),
                (
                    "giver",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="输的一方",
                    ),
                ),
                (
                    "taker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="赢的一方",
                    ),
                ),
            ],
            options={
                "verbose_name": "可疑同桌",
                "verbose_name_plural": "可疑同桌",
                "default_permissions": ["view", "change"],
                "constraints": [models.UniqueConstraint(fields=("giver", "taker"), name="one_row_a_pair")],
            },
        ),
    ]
