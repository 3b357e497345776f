from importlib.resources import files
from typing import Any

from django.db import migrations


def publish(apps: Any, schema_editor: Any) -> None:
    texts = files("apps.policy") / "texts"
    parts = {part: (texts / f"{part}.txt").read_text("utf-8").strip() for part in ("agreement", "privacy")}
    apps.get_model("policy", "Terms").objects.using(schema_editor.connection.alias).create(**parts)


class Migration(migrations.Migration):
    dependencies = [("policy", "0001_initial")]

    operations = [migrations.RunPython(publish, migrations.RunPython.noop)]
