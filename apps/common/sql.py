"""Plain SQL, for the statements that every hand or socket runs.

The ORM takes several times as long to write one of these as the database takes to run it.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import Any

import psycopg
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import DateField, JSONField, Model
from msgspec.json import encode

_BATCH = 500  # rows in a statement: SQLite takes only so many parameters


def rows(statement: str, *parameters: Any) -> list[tuple[Any, ...]]:
    """Run a statement that gives rows. PostgreSQL plans it once for each connection."""
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        if cursor.db.vendor == "postgresql":
            cursor.cursor = psycopg.Cursor(cursor.db.connection)  # Django's own cannot prepare
        cursor.execute(statement, parameters)
        return list(cursor.fetchall())


def insert(instances: Iterable[Model], on_conflict: Mapping[type[Model], str] = {}) -> None:
    """As `bulk_create`, for several models at once. The instances do not learn their ids."""
    groups = [(model, list(group)) for model, group in groupby(instances, type)]
    if connection.vendor != "postgresql":
        for model, group in groups:
            for start in range(0, len(group), _BATCH):
                _insert_values(model, group[start : start + _BATCH], on_conflict.get(model, ""))
    elif groups:
        statement = _json_insertion(*((model, on_conflict.get(model, "")) for model, _ in groups))
        rows(statement, *(_as_json(model, group) for model, group in groups))


def upserting(model: type[Model], key: Collection[str], sums: Collection[str] = ()) -> str:
    """An `on_conflict` that adds `sums` to the stored row's, and overwrites its other columns."""
    changes = [
        f'"{name}" = excluded."{name}"' + (f' + {model._meta.db_table}."{name}"' if name in sums else "")
        for name in columns_of(model)
        if name not in key
    ]
    return f"ON CONFLICT ({quoted(key)}) DO UPDATE SET {', '.join(changes)}"


@cache
def columns_of(model: type[Model]) -> tuple[str, ...]:
    """Those that `insert` writes."""
    meta = model._meta
    return tuple(field.attname for field in meta.concrete_fields if field is not meta.auto_field)


def quoted(columns: Iterable[str]) -> str:
    return ", ".join(f'"{column}"' for column in columns)


@cache
def _values_of(model: type[Model]) -> Callable[[Model], tuple[Any, ...]]:
    return attrgetter(*columns_of(model))


@cache
def _opening(model: type[Model]) -> str:
    return f"INSERT INTO {model._meta.db_table} ({quoted(columns_of(model))})"


@cache
def _json_insertion(*groups: tuple[type[Model], str]) -> str:
    """One text however many the rows, so that it can be prepared."""
    parts = (
        f"part{number} AS ({_opening(model)} SELECT {quoted(columns_of(model))}"
        f" FROM json_populate_recordset(NULL::{model._meta.db_table}, %s::json) {on_conflict})"
        for number, (model, on_conflict) in enumerate(groups)
    )
    return f"WITH {', '.join(parts)} SELECT 1"


def _as_json(model: type[Model], instances: list[Model]) -> str:
    columns, values = columns_of(model), map(_values_of(model), instances)
    return encode([dict(zip(columns, row, strict=True)) for row in values]).decode()


@cache
def _fields_to_adapt(model: type[Model]) -> list[tuple[int, Any]]:
    fields = (field for field in model._meta.concrete_fields if isinstance(field, DateField | JSONField))
    return [(columns_of(model).index(field.attname), field) for field in fields]


def _insert_values(model: type[Model], instances: list[Model], on_conflict: str) -> None:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        parameters = []
        for values in map(list, map(_values_of(model), instances)):
            for place, field in _fields_to_adapt(model):
                values[place] = field.get_db_prep_save(values[place], cursor.db)
            parameters += values
        one_row = f"({', '.join(['%s'] * len(columns_of(model)))})"
        all_rows = ", ".join([one_row] * len(instances))
        cursor.execute(f"{_opening(model)} VALUES {all_rows} {on_conflict}", parameters)
