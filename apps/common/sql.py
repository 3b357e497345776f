"""Plain SQL, for the statements that every hand or socket runs. The ORM takes ten times as long to write one
of these as the database takes to run it. SQLite and PostgreSQL share this syntax.
"""

from collections.abc import Sequence
from functools import cache
from operator import attrgetter
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, models

_BATCH = 500  # rows in a statement: a database takes only so many parameters


def rows(statement: str, *parameters: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return list(cursor.fetchall())


def insert(instances: Sequence[models.Model], on_conflict: str = "") -> None:
    """As `bulk_create`, but the instances do not learn the ids that the database gives them."""
    for start in range(0, len(instances), _BATCH):
        batch = instances[start : start + _BATCH]
        _insertion(type(batch[0])).run(batch, on_conflict)


def columns_of(model: type[models.Model]) -> list[str]:
    """Those that `insert` writes."""
    return [field.attname for field in model._meta.concrete_fields if field is not model._meta.auto_field]


class _Insertion:
    def __init__(self, model: type[models.Model]) -> None:
        columns = columns_of(model)
        quoted = ", ".join(f'"{column}"' for column in columns)
        self._opening = f"INSERT INTO {model._meta.db_table} ({quoted}) VALUES"
        self._one_row = f"({', '.join(['%s'] * len(columns))})"
        self._values_of = attrgetter(*columns)
        self._adapted = [
            (columns.index(field.attname), field)
            for field in model._meta.concrete_fields
            if isinstance(field, models.DateField | models.JSONField)
        ]

    def run(self, instances: Sequence[models.Model], on_conflict: str) -> None:
        database, parameters = connections[DEFAULT_DB_ALIAS], []
        for instance in instances:
            values = list(self._values_of(instance))
            for place, field in self._adapted:
                values[place] = field.get_db_prep_save(values[place], database)
            parameters += values
        with database.cursor() as cursor:
            all_rows = ", ".join([self._one_row] * len(instances))
            cursor.execute(f"{self._opening} {all_rows} {on_conflict}", parameters)


_insertion = cache(_Insertion)
