"""How long ago the last backup was made."""

from datetime import timedelta

from django.db.models import Max
from django.utils import timezone

from apps.backups.models import Backup

OVERDUE_AFTER = timedelta(hours=26)  # a day, and time for a slow one to finish


def last_backup_age() -> timedelta | None:
    """None if there has never been one."""
    made_at = Backup.objects.aggregate(at=Max("made_at"))["at"]
    return timezone.now() - made_at if made_at else None


def is_recent(age: timedelta | None) -> bool:
    return age is not None and age < OVERDUE_AFTER
