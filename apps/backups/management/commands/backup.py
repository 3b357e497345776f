from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db import connection
from django.utils import timezone

from apps.backups.management.base import DatabaseCommand
from apps.backups.models import Backup
from apps.backups.saving import save
from apps.common.database import snapshot


class Command(DatabaseCommand):
    help = "Write the database and the secret key, as of one moment, to one file. Servers may go on running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path, help="a new file, or a folder for one named after the time")

    def handle(self, *, path: Path, **_: Any) -> None:
        if path.is_dir():
            path /= f"paizhuo-{timezone.localtime():%Y%m%d-%H%M%S}.zip"
        if path.exists():
            raise CommandError(f"{path} exists already. Choose another name.")
        made_at = timezone.now()
        with snapshot():
            manifest = save(connection.alias, settings.SECRET_KEY, path)
        if Backup._meta.db_table in connection.introspection.table_names():  # not before an upgrade from 0.1
            Backup.objects.create(made_at=made_at, name=path.name, size=path.stat().st_size)
        self.stdout.write(f"Saved {manifest.rows} rows to {path}.")
