from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from apps.backups import archive
from apps.backups.management.base import ReplacingCommand
from apps.backups.restoring import restore


class Command(ReplacingCommand):
    help = "Restore a backup of either database into this one. Stop the servers and workers first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path, help="a file from `paizhuo backup`")
        super().add_arguments(parser)

    def handle(self, *, path: Path, replace: bool, new_key: bool, **_: Any) -> None:
        with archive.reading(path) as backup:
            restore(backup, replace=replace, new_key=new_key)
        self.stdout.write(f"Restored {backup.manifest.rows} rows, as of {backup.manifest.made_at}.")
