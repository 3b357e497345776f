"""A test with transaction=True ends by emptying every table. This puts back what the migrations seeded."""

from contextlib import contextmanager
from unittest.mock import patch

from django.apps import apps
from django.db import connection, transaction

from apps.common import append_only


def lift_guards():
    """Let the append-only tables be rewritten, until the next `migrate` or flush."""
    with connection.cursor() as cursor:
        for table, _, name in append_only.triggers():
            on_table = f" ON {table}" if connection.vendor == "postgresql" else ""
            cursor.execute(f"DROP TRIGGER IF EXISTS {name}{on_table}")


@contextmanager
def flush_keeps_seeds():
    """Enter it with a freshly migrated database."""
    ours = [model for model in apps.get_models() if model.__module__.startswith("apps.")]
    seeds = {model: list(model._base_manager.all()) for model in ours if not model._meta.proxy}
    flush = connection.ops.execute_sql_flush

    @transaction.atomic
    def flush_and_seed(statements):
        lift_guards()
        flush(statements)
        for model, rows in seeds.items():
            model._base_manager.bulk_create(rows)

    with patch.object(type(connection.ops), "execute_sql_flush", staticmethod(flush_and_seed)):
        yield
