"""The lobby finds rooms as a watcher's socket does, so that both draw on one count of misses."""

from apps.tables.finding import find_room, require_room

__all__ = ["find_room", "require_room"]
