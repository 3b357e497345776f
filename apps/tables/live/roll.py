"""Telling the apps above who is here, on a thread of its own so that no table waits for them."""

import time
from collections.abc import Mapping

from apps.tables import signals
from apps.tables.live.database import Lane
from apps.tables.live.link import SILENT_SECONDS, Link
from apps.tables.live.table import LiveTable

EVERYBODY_SECONDS = 10


class Roll:
    def __init__(self, tables: Mapping[int, LiveTable]) -> None:
        self._tables = tables
        self._lane = Lane("roll", 1)
        self._untold: set[int] = set()
        self._everybody_at = time.monotonic()

    def note(self, link: Link) -> None:
        """A socket has come or is going, perhaps between two calls."""
        if time.monotonic() - link.heard_at < SILENT_SECONDS:
            self._untold.add(link.player)

    async def call(self) -> None:
        if time.monotonic() - self._everybody_at >= EVERYBODY_SECONDS:
            self._everybody_at = time.monotonic()
            for live in self._tables.values():
                self._untold.update(link.player for link in live.links if not link.silent)
                self._untold.update(link.player for link in live.watchers)
        if players := self._untold.copy():
            await self._lane.run(signals.players_seen.send, Roll, players=players)
            self._untold -= players

    def stop(self) -> None:
        self._lane.stop()
