"""Letting sockets in a few at a time.

After a restart everybody reconnects at once. Unbounded, the queue outgrows the clients' ten seconds of
patience: the server then works only for sockets that have gone, and their retries keep it so.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from apps.tables.live.database import DatabaseAway


class Entrance:
    def __init__(self, width: int = 24, patience_seconds: float = 5) -> None:
        self._places = asyncio.Semaphore(width)
        self._patience = patience_seconds

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Raises "try again" if the turn does not come in time."""
        try:
            async with asyncio.timeout(self._patience):
                await self._places.acquire()
        except TimeoutError:
            raise DatabaseAway from None
        try:
            yield
        finally:
            self._places.release()
