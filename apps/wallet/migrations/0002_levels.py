from typing import Any

from django.db import migrations

LEVELS = {
    0: "新手", 20: "初学者", 50: "打手", 100: "金牌打手", 180: "保镖", 250: "镖师", 350: "习武者",
    450: "苦行者", 550: "武术家", 850: "教头", 1250: "武术师傅", 1750: "无名侠客", 2350: "小侠",
    3100: "少侠", 4100: "大侠", 5000: "少年英雄", 25000: "一代宗师", 50000: "开山老祖",
    100000: "武林盟主", 150000: "武林泰斗", 200000: "天下第一",
}  # fmt: skip


def seed(apps: Any, schema_editor: Any) -> None:
    level = apps.get_model("wallet", "Level")
    level.objects.bulk_create(level(threshold=threshold, name=name) for threshold, name in LEVELS.items())


class Migration(migrations.Migration):
    dependencies = [("wallet", "0001_initial")]
    operations = [migrations.RunPython(seed, migrations.RunPython.noop)]
