import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0002_wechat"),
    ]

    operations = [
        migrations.CreateModel(
            name="Terms",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "agreement",
                    models.TextField(
                        help_text="纯文字，空一行就是另起一段。", max_length=50000, verbose_name="用户协议"
                    ),
                ),
                ("privacy", models.TextField(max_length=50000, verbose_name="隐私政策")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="发布时间")),
            ],
            options={
                "verbose_name": "协议与隐私政策",
                "verbose_name_plural": "协议与隐私政策",
                "default_permissions": ["view", "add"],
            },
        ),
        migrations.CreateModel(
            name="Announcement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "text",
                    models.TextField(
                        help_text="显示在大厅的最上面，最多 200 字。", max_length=200, verbose_name="内容"
                    ),
                ),
                ("starts_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="开始")),
                ("ends_at", models.DateTimeField(verbose_name="结束")),
            ],
            options={
                "verbose_name": "公告",
                "verbose_name_plural": "公告",
                "ordering": ["-starts_at"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("ends_at__gt", models.F("starts_at"))),
                        name="announcement_ends_after_it_starts",
                        violation_error_message="结束时间要晚于开始时间。",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Policy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "clock_ready",
                    models.IntegerField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(86400),
                        ],
                        verbose_name="准备时限（秒）",
                    ),
                ),
                (
                    "clock_bid",
                    models.IntegerField(
                        default=15,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(86400),
                        ],
                        verbose_name="叫分、亮3时限（秒）",
                    ),
                ),
                (
                    "clock_bury",
                    models.IntegerField(
                        default=45,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(86400),
                        ],
                        verbose_name="扣底时限（秒）",
                    ),
                ),
                (
                    "clock_trump",
                    models.IntegerField(
                        default=15,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(86400),
                        ],
                        verbose_name="选主时限（秒）",
                    ),
                ),
                (
                    "clock_play",
                    models.IntegerField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(86400),
                        ],
                        verbose_name="出牌时限（秒）",
                    ),
                ),
                (
                    "clock_disconnect",
                    models.IntegerField(
                        default=180,
                        help_text="一局之中断线这么久，按逃跑处理。",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(86400),
                        ],
                        verbose_name="断线时限（秒）",
                    ),
                ),
                (
                    "flee_min_points",
                    models.IntegerField(
                        default=3,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="逃跑至少扣（积分）",
                    ),
                ),
                (
                    "flee_max_points",
                    models.IntegerField(
                        default=30,
                        help_text="与下限相同时，每次逃跑固定扣这么多。",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="逃跑最多扣（积分）",
                    ),
                ),
                (
                    "flee_bar_seconds",
                    models.IntegerField(
                        default=600,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(86400),
                        ],
                        verbose_name="逃跑后禁入公共场（秒）",
                    ),
                ),
                (
                    "room_cards_per_seat",
                    models.IntegerField(
                        default=1,
                        help_text="填 0 则开房免费。已开的房间不变。",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="每人每四局的房卡",
                    ),
                ),
                (
                    "shop_hidden_on_ios",
                    models.BooleanField(
                        default=False,
                        help_text="已有的房卡和订单不受影响。",
                        verbose_name="在苹果设备上隐藏商城",
                    ),
                ),
                (
                    "welcome_cards",
                    models.IntegerField(
                        default=24,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="新玩家赠送房卡",
                    ),
                ),
                (
                    "welcome_coins",
                    models.IntegerField(
                        default=10000,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="新玩家赠送金币",
                    ),
                ),
                (
                    "relief_below",
                    models.IntegerField(
                        default=1000,
                        help_text="一般与最低金币场的入场金币相同。",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="金币少于多少可领救济金",
                    ),
                ),
                (
                    "relief_coins",
                    models.IntegerField(
                        default=2000,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="每次救济金（金币）",
                    ),
                ),
                (
                    "relief_per_day",
                    models.IntegerField(
                        default=3,
                        help_text="按北京时间计。填 0 则不发救济金。",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="每人每天可领几次",
                    ),
                ),
                (
                    "signups_per_hour",
                    models.IntegerField(
                        default=60,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000000),
                        ],
                        verbose_name="同一网络每小时可注册",
                    ),
                ),
                (
                    "bot_delay_ms",
                    models.IntegerField(
                        default=900,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(60000),
                        ],
                        verbose_name="机器人和托管的停顿（毫秒）",
                    ),
                ),
                (
                    "bot_fill_seconds",
                    models.IntegerField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(86400),
                        ],
                        verbose_name="公共场等多久补机器人（秒）",
                    ),
                ),
                (
                    "bot_daily_loss",
                    models.IntegerField(
                        default=200000,
                        help_text="输到这个数，当天金币场不再补机器人。",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="机器人每天最多净输（金币）",
                    ),
                ),
                (
                    "maintenance",
                    models.BooleanField(
                        default=False,
                        help_text="打开后，正在打的一局照常打完，但不再发牌，也不能开新房间。",
                        verbose_name="维护模式",
                    ),
                ),
                (
                    "max_open_rooms",
                    models.IntegerField(
                        default=2500,
                        help_text="满了就不再开新房间，保证在打的桌子不卡。按服务器的大小来定。",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000000),
                        ],
                        verbose_name="同时最多开多少桌",
                    ),
                ),
            ],
            options={
                "verbose_name": "运营设置",
                "verbose_name_plural": "运营设置",
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_policy")],
            },
        ),
        migrations.CreateModel(
            name="Maintenance",
            fields=[],
            options={
                "verbose_name": "维护与容量",
                "verbose_name_plural": "维护与容量",
                "proxy": True,
                "default_permissions": ["view", "change"],
                "indexes": [],
                "constraints": [],
            },
            bases=("policy.policy",),
        ),
        migrations.CreateModel(
            name="SiteDetails",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "contact",
                    models.TextField(
                        blank=True,
                        help_text="微信号、电话、服务时间。玩家在“联系客服”页看到。",
                        max_length=300,
                        verbose_name="客服联系方式",
                    ),
                ),
                (
                    "icp_number",
                    models.CharField(
                        blank=True,
                        help_text="显示在首页底部，并链接到工信部的备案系统。",
                        max_length=60,
                        verbose_name="ICP 备案号",
                    ),
                ),
                (
                    "footer",
                    models.TextField(
                        blank=True,
                        help_text="公司名称、公安备案号、许可证号等，一行一项。",
                        max_length=500,
                        verbose_name="页脚的其他文字",
                    ),
                ),
                (
                    "refused_words",
                    models.TextField(
                        blank=True,
                        default="客服\n管理员\n官方\n卖金币\n收金币",
                        help_text="一行一个。不分大小写和全角半角，中间夹了空格或符号也算。已有的昵称不受影响。",
                        max_length=50000,
                        verbose_name="昵称里不能有的词",
                    ),
                ),
            ],
            options={
                "verbose_name": "客服、备案与禁用词",
                "verbose_name_plural": "客服、备案与禁用词",
                "default_permissions": ["view", "change"],
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="one_site_details")
                ],
            },
        ),
        migrations.CreateModel(
            name="Acceptance",
            fields=[
                (
                    "player",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="acceptance",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("at", models.DateTimeField(auto_now_add=True)),
                (
                    "terms",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="policy.terms"
                    ),
                ),
            ],
            options={
                "default_permissions": [],
            },
        ),
    ]
