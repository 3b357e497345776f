"""Tables that only grow: triggers make the database itself refuse to change or delete a row."""

from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db import connection, models

_REFUSE = """
    CREATE OR REPLACE FUNCTION refuse_rewrite() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        RAISE integrity_constraint_violation USING MESSAGE = TG_TABLE_NAME || ' is append-only';
    END $$
"""


class AppendOnly(models.Model):
    class Meta:
        abstract = True


def guard(**_: Any) -> None:
    """Add the triggers that are missing.

    This follows every `migrate`, because SQLite silently drops a table's triggers when it is altered.
    """
    postgres = connection.vendor == "postgresql"
    with connection.cursor() as cursor:
        for table, event, name in missing_triggers():
            if postgres:
                cursor.execute(_REFUSE)
                body = "FOR EACH STATEMENT" if event == "TRUNCATE" else "FOR EACH ROW"
                body += " EXECUTE FUNCTION refuse_rewrite()"
            else:
                body = f"BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"
            cursor.execute(f"CREATE TRIGGER {name} BEFORE {event} ON {table} {body}")


def triggers() -> Iterator[tuple[str, str, str]]:
    """The table, event and name of every trigger that there should be."""
    events = ["UPDATE", "DELETE", "TRUNCATE"] if connection.vendor == "postgresql" else ["UPDATE", "DELETE"]
    existing = connection.introspection.table_names()
    for model in apps.get_models():
        if issubclass(model, AppendOnly) and (table := model._meta.db_table) in existing:
            yield from ((table, event, f"{table}_no_{event.lower()}") for event in events)


def missing_triggers() -> list[tuple[str, str, str]]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT tgname FROM pg_trigger")
        else:
            cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        present = {name for (name,) in cursor.fetchall()}
    return [trigger for trigger in triggers() if trigger[2] not in present]
