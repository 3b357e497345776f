"""Letting sockets in a few at a time, the newest first.

After a restart everybody reconnects at once, and the queue outgrows a page's eight seconds of patience.
Served in order, each would reach its turn as its page gave up. Turned away, each would shake hands again.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from apps.tables.live.database import DatabaseAway


class Entrance:
    def __init__(self, width: int = 24, patience_seconds: float = 30) -> None:
        self._free = width
        self._patience = patience_seconds
        self._waiting: list[asyncio.Future[None]] = []

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Raises "try again" if the turn does not come in time."""
        if self._free:
            self._free -= 1
        else:
            await self._wait()
        try:
            yield
        finally:
            self._hand_on()

    async def _wait(self) -> None:
        turn = asyncio.get_running_loop().create_future()
        self._waiting.append(turn)
        await asyncio.wait([turn], timeout=self._patience)
        if turn.cancel():
            raise DatabaseAway

    def _hand_on(self) -> None:
        while self._waiting:
            if not (turn := self._waiting.pop()).cancelled():
                turn.set_result(None)
                return
        self._free += 1
