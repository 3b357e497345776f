"""Levels follow points, by the thresholds as they stood at most a second ago."""

import time
from bisect import bisect_right
from dataclasses import dataclass

from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from apps.wallet.models import Level

_KEEP_SECONDS = 0.5
_cached: tuple[float, tuple[Level, ...]] | None = None


@dataclass(frozen=True)
class Progress:
    level: Level
    next: Level | None  # None at the top
    points_to_go: int
    percent: int


def all_levels() -> tuple[Level, ...]:
    """Lowest first, and never empty."""
    global _cached
    cached = _cached
    if cached is None or time.monotonic() - cached[0] > _KEEP_SECONDS:
        levels = tuple(Level.objects.all()) or (Level(name="新手", threshold=0),)
        cached = _cached = (time.monotonic(), levels)
    return cached[1]


def level_of(points: int) -> Level:
    return progress_of(points).level


def progress_of(points: int) -> Progress:
    levels = all_levels()
    reached = max(1, bisect_right(levels, points, key=lambda level: level.threshold))
    level = levels[reached - 1]
    if reached == len(levels):
        return Progress(level, None, 0, 100)
    above = levels[reached]
    percent = 100 * max(0, points - level.threshold) // (above.threshold - level.threshold)
    return Progress(level, above, above.threshold - points, percent)


@receiver([post_save, post_delete], sender=Level)
def forget(**_: object) -> None:
    global _cached
    _cached = None
