"""Replacing the database with a backup's. Both databases undo DDL too, so a failure leaves the old one."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.management.color import no_style
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Field, Model

from apps.backups import archive, guards, schema
from apps.common.database import migrate
from config import environment as env


def restore(backup: archive.Reader, *, replace: bool, new_key: bool) -> None:
    migrations = backup.manifest.migrations
    schema.require_known(migrations, "The backup")
    models = schema.models_after(migrations)
    _require_same_tables(backup.manifest, models)
    if not new_key:
        guards.require_key(backup.key)
    guards.require_no_server(connection.alias)
    if not replace:
        guards.require_unused()

    # SQLite can alter tables inside a transaction only if its foreign keys were switched off before.
    with connection.constraint_checks_disabled(), transaction.atomic():
        _on_postgresql("SET LOCAL idle_in_transaction_session_timeout = 0")
        _drop_our_tables()
        _create_empty_tables(migrations, list(models))
        for table, model in models.items():
            _fill(table, model, backup.rows(table))
        connection.check_constraints()
        _execute(connection.ops.sequence_reset_sql(no_style(), list(models.values())))
    if not (new_key or env.text("PAIZHUO_SECRET_KEY")):
        with archive.private_file(settings.DATA_DIR / "secret-key") as file:
            file.write(backup.key.encode())
    migrate()  # on to this release, and the append-only triggers with it
    _on_postgresql("ANALYZE")


def _require_same_tables(manifest: archive.Manifest, models: dict[str, type[Model]]) -> None:
    expected = {table: list(schema.columns_of(model)) for table, model in models.items()}
    found = {table: contents.columns for table, contents in manifest.tables.items()}
    for table in sorted(expected.keys() | found.keys()):
        if expected.get(table) != found.get(table):
            raise CommandError(f"The backup's {table} is not as its migrations say. Nothing was changed.")


def _drop_our_tables() -> None:
    """By their apps' names, so that the tables of a later release go too, and another program's stay."""
    apps = {app for app, _ in MigrationRecorder(connection).applied_migrations()}
    prefixes = tuple(f"{app}_" for app in {*apps, "django"})
    ours = [table for table in connection.introspection.table_names() if table.startswith(prefixes)]
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    _execute(f"DROP TABLE {connection.ops.quote_name(table)}{cascade}" for table in ours)


def _create_empty_tables(migrations: list[schema.Migration], tables: list[str]) -> None:
    """The seeds go: the backup has its own, as the operator left them."""

    def settle(*_: object) -> None:  # PostgreSQL alters no table whose deferred checks are pending
        connection.check_constraints()

    executor = MigrationExecutor(connection, settle)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate([], [step for step in everything if (step[0].app_label, step[0].name) in migrations])
    _execute(connection.ops.sql_flush(no_style(), tables))


def _fill(table: str, model: type[Model], rows: Iterable[list[Any]]) -> None:
    """Not through the ORM, which would stamp each `auto_now_add` afresh."""
    columns = schema.columns_of(model)
    fields = list(columns.values())
    quote = connection.ops.quote_name
    target = f"{quote(table)} ({', '.join(map(quote, columns))})"
    stored = (_for_database(row, fields) for row in rows)
    try:
        with connection.cursor() as cursor, connection.wrap_database_errors:
            if connection.vendor == "postgresql":
                with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                    for row in stored:
                        copy.write_row(row)
            else:
                for batch in archive.batches(stored):
                    cursor.executemany(
                        f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(fields))})", batch
                    )
    except DatabaseError as error:
        raise CommandError(f"The database refused a row of {table}: {error}\nNothing was changed.") from None


def _for_database(row: list[Any], fields: Sequence["Field[Any, Any]"]) -> list[Any]:
    database = transaction.get_connection()
    return [
        None if value is None and field.null else field.get_db_prep_value(field.to_python(value), database)
        for field, value in zip(fields, row, strict=True)
    ]


def _on_postgresql(statement: str) -> None:
    if connection.vendor == "postgresql":
        _execute([statement])


def _execute(statements: Iterable[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
