from typing import Any

from django.db import migrations

PACKS = [(12, 600, ""), (40, 1800, "热卖"), (72, 3000, ""), (180, 6800, "最划算")]


def seed(apps: Any, schema_editor: Any) -> None:
    product = apps.get_model("payments", "Product")
    product.objects.bulk_create(
        product(cards=cards, price_fen=fen, badge=badge) for cards, fen, badge in PACKS
    )


class Migration(migrations.Migration):
    dependencies = [("payments", "0001_initial")]
    operations = [migrations.RunPython(seed, migrations.RunPython.noop)]
