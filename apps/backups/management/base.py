from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError, connection


class DatabaseCommand(BaseCommand):
    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> None:
        try:
            super().execute(*args, **options)
        except DatabaseError as error:
            advice = ""
            if connection.vendor == "sqlite" and type(error) is DatabaseError:
                advice = "\nIts file is damaged. Move paizhuo.sqlite3* out of the data folder, then restore."
            raise CommandError(f"The database failed: {error}{advice}") from None


class ReplacingCommand(DatabaseCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--replace", action="store_true", help="discard what the database holds")
        parser.add_argument(
            "--new-key", action="store_true", help="do without the data's secret key, signing everybody out"
        )
