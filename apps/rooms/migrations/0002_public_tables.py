from typing import Any

from django.db import migrations

GAMES = ("sandayi", "hongsan5", "hongsan6")
# name, stake, minimum, bots
KINDS = (
    ("积分场", 0, 0, True),
    ("初级场", 10, 1_000, True),
    ("中级场", 50, 5_000, False),
    ("高级场", 200, 20_000, False),
)


def seed(apps: Any, schema_editor: Any) -> None:
    kind = apps.get_model("rooms", "TableKind")
    kind.objects.using(schema_editor.connection.alias).bulk_create(
        kind(game=game, name=name, stake=stake, min_coins=least, tax_percent=5 if stake else 0, bots=bots)
        for game in GAMES
        for name, stake, least, bots in KINDS
    )


class Migration(migrations.Migration):
    dependencies = [("rooms", "0001_initial")]
    operations = [migrations.RunPython(seed, migrations.RunPython.noop)]
