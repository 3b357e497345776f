import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Level",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        error_messages={"unique": "已经有一个等级叫这个名字。"},
                        max_length=8,
                        unique=True,
                        verbose_name="名称",
                    ),
                ),
                (
                    "threshold",
                    models.PositiveIntegerField(
                        error_messages={"unique": "已经有一个等级用这个积分，两个等级的积分不能相同。"},
                        help_text="积分达到这个数就是这个等级。保存后立即对所有玩家生效。",
                        unique=True,
                        verbose_name="所需积分",
                    ),
                ),
            ],
            options={
                "verbose_name": "等级",
                "verbose_name_plural": "等级",
                "ordering": ["threshold"],
            },
        ),
        migrations.CreateModel(
            name="Transfer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("hand", "牌局结算"),
                            ("welcome", "新玩家礼包"),
                            ("relief", "救济金"),
                            ("reserve", "入座预留"),
                            ("release", "未用退回"),
                            ("spend", "房费"),
                            ("purchase", "购买房卡"),
                            ("refund", "退款收回"),
                            ("refund_failed", "退款未成，房卡退回"),
                            ("adjustment", "客服调整"),
                            ("merge", "账号合并"),
                        ],
                        max_length=16,
                        verbose_name="类型",
                    ),
                ),
                ("key", models.CharField(max_length=128, verbose_name="唯一标识")),
                ("room_id", models.BigIntegerField(null=True, verbose_name="房间编号")),
                ("room_code", models.CharField(blank=True, max_length=6, verbose_name="房间号")),
                ("hand_id", models.CharField(blank=True, max_length=40, verbose_name="牌局编号")),
                ("order_no", models.CharField(blank=True, max_length=64, verbose_name="订单号")),
                ("note", models.CharField(blank=True, max_length=200, verbose_name="备注")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="时间")),
            ],
            options={
                "verbose_name": "账目",
                "verbose_name_plural": "账目",
                "default_permissions": ["view"],
                "indexes": [
                    models.Index(fields=["room_id"], name="transfers_of_room"),
                    models.Index(fields=["order_no"], name="transfers_of_order"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("kind", "key"), name="one_transfer_for_a_key")
                ],
            },
        ),
        migrations.CreateModel(
            name="Wallet",
            fields=[
                (
                    "player",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="wallet",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("points", models.BigIntegerField(default=0, verbose_name="积分")),
                ("coins", models.BigIntegerField(default=0, verbose_name="金币")),
                ("cards", models.BigIntegerField(default=0, verbose_name="房卡")),
                ("reserved", models.BigIntegerField(default=0, verbose_name="预留的房卡")),
            ],
            options={
                "verbose_name": "余额",
                "verbose_name_plural": "余额",
                "permissions": [("adjust_wallet", "发放或扣除房卡、金币")],
                "default_permissions": [],
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("coins__gte", 0)), name="coins_not_negative"),
                    models.CheckConstraint(condition=models.Q(("cards__gte", 0)), name="cards_not_negative"),
                    models.CheckConstraint(
                        condition=models.Q(("reserved__gte", 0)), name="reserved_not_negative"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "account",
                    models.CharField(
                        choices=[
                            ("player", "玩家"),
                            ("reserved", "玩家预留"),
                            ("gifts", "平台：赠送"),
                            ("sales", "平台：售卡"),
                            ("rooms", "平台：房费"),
                            ("tax", "平台：赢家的税"),
                            ("bots", "平台：机器人"),
                            ("remainder", "平台：罚分与零头"),
                            ("adjustments", "平台：人工调整"),
                        ],
                        max_length=16,
                        verbose_name="账户",
                    ),
                ),
                (
                    "unit",
                    models.CharField(
                        choices=[("points", "积分"), ("coins", "金币"), ("cards", "房卡")],
                        max_length=8,
                        verbose_name="种类",
                    ),
                ),
                ("amount", models.BigIntegerField(verbose_name="变动")),
                ("balance", models.BigIntegerField(null=True, verbose_name="变动后余额")),
                ("created_at", models.DateTimeField(verbose_name="时间")),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="玩家",
                    ),
                ),
                (
                    "transfer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="wallet.transfer",
                        verbose_name="账目",
                    ),
                ),
            ],
            options={
                "verbose_name": "流水",
                "verbose_name_plural": "流水",
                "default_permissions": ["view"],
                "indexes": [
                    models.Index(fields=["player", "account", "unit", "id"], name="statement"),
                    models.Index(
                        condition=models.Q(("player__isnull", True)),
                        fields=["account", "unit", "created_at", "amount"],
                        name="house_by_time",
                    ),
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("amount", 0), _negated=True), name="entry_moves_something"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(
                                ("account__in", ["player", "reserved"]),
                                ("balance__isnull", False),
                                ("player__isnull", False),
                            ),
                            models.Q(
                                models.Q(("account__in", ["player", "reserved"]), _negated=True),
                                ("balance__isnull", True),
                                ("player__isnull", True),
                            ),
                            _connector="OR",
                        ),
                        name="entry_is_a_players_or_the_houses",
                    ),
                ],
            },
        ),
    ]
