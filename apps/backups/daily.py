"""One backup a day, and only so many. The folder is all the state, so a restart misses and repeats none."""

from datetime import time, timedelta
from pathlib import Path

from django.utils import timezone

_NAMES = "paizhuo-daily-" + "[0-9]" * 8 + ".zip"


def due_in(folder: Path, at: time) -> Path | None:
    """The file for the last time that Beijing's clock showed `at`, unless it has been made."""
    day = timezone.localtime() - timedelta(hours=at.hour, minutes=at.minute)
    path = folder / f"paizhuo-daily-{day:%Y%m%d}.zip"
    return None if path.exists() else path


def remove_drafts(folder: Path) -> None:
    """What a run that was killed has left."""
    for draft in folder.glob(f".{_NAMES}.*.partial"):
        draft.unlink()


def keep_newest(folder: Path, count: int) -> None:
    """A backup that somebody made by hand, or an upgrade did, has another name and stays."""
    for old in sorted(folder.glob(_NAMES))[:-count]:
        old.unlink()
