"""What the tables of one server process share."""

import asyncio
import logging
import secrets
from collections.abc import Coroutine, Mapping
from typing import Any
from weakref import WeakValueDictionary

from django.db import connection

from apps.common.refusal import Refusal
from apps.tables import announce, world
from apps.tables.core.change import Context, Settings
from apps.tables.core.commands import Span
from apps.tables.core.state import Table
from apps.tables.live.database import Lane
from apps.tables.live.entrance import Entrance
from apps.tables.live.table import LiveTable
from apps.tables.live.thinker import Thinker
from apps.tables.live.writer import Writer

logger = logging.getLogger(__name__)


class Hub:
    settings: Settings  # these three are kept fresh by the pulse
    outages: tuple[Span, ...] = ()
    lapsed: Mapping[str, int] = {}

    def __init__(self) -> None:
        self.id = secrets.token_hex(4)
        self.tables: dict[int, LiveTable] = {}
        self._by_code: WeakValueDictionary[str, LiveTable] = WeakValueDictionary()
        self.entrance = Entrance()
        self.reads = Lane("reads", 2)
        self._moves = Lane("moves", 1)
        # SQLite has one writer at a time, and threads that wait for its lock do so by sleeping.
        self.commits = self._moves if connection.vendor == "sqlite" else Lane("commits", 4)
        self.writer = Writer(self._moves, self.tables)
        self.thinker = Thinker(self.id)
        self._tasks: set[asyncio.Task[None]] = set()
        loop = asyncio.get_running_loop()
        announce.local = announce.LocalServer(
            self.id, lambda table: loop.call_soon_threadsafe(self._show, table), self._cached
        )

    def context(self) -> Context:
        return Context(world.now_ms(), self.settings, world.new_seed)

    def adopt(self, table: Table) -> LiveTable:
        room_id = table.setup.room_id
        if room_id not in self.tables:
            self.tables[room_id] = self._by_code[table.setup.code] = LiveTable(self, table)
        self._show(table)
        return self.tables[room_id]

    def open_table(self, code: str) -> Table | None:
        live = self._by_code.get(code)
        return live.table if live and live.links and not live.table.closed else None

    def _cached(self, room_id: int) -> Table | None:
        live = self.tables.get(room_id)
        return live.table if live else None

    def _show(self, table: Table) -> None:
        if live := self.tables.get(table.setup.room_id):
            live.show(table)

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        """Run in the background. A refusal is no fault here: the table has moved on, or the sweep will."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, Refusal):
            logger.error("Background work failed", exc_info=error)

    async def stop(self) -> None:
        announce.local = None
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for lane in (self.reads, self.commits, self._moves):
            lane.stop()
