from pathlib import Path

from django.core.management import CommandError
from django.db import connections
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from apps.backups import archive, schema

_FLEETING = {"voices_clip"}  # players are promised that it is gone within minutes


def save(alias: str, key: str, path: Path) -> archive.Manifest:
    """Call it within one read snapshot. It never migrates, so a new release can back up before upgrading."""
    migrations = sorted(MigrationRecorder(connections[alias]).applied_migrations())
    if not migrations:
        raise CommandError("The database is empty. Is PAIZHUO_DATA or DATABASE_URL the server's?")
    schema.require_known(migrations, "The database")
    made_at = timezone.localtime().isoformat(timespec="seconds")
    try:
        with archive.writing(path) as writer:
            for table, model in schema.models_after(migrations).items():
                columns = schema.columns_of(model)
                names = [field.attname for field in columns.values()]
                rows = model._base_manager.using(alias).order_by().values_list(*names)
                writer.add(table, list(columns), () if table in _FLEETING else rows.iterator(archive.BATCH))
            return writer.finish(made_at, migrations, key)
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}.") from None
