"""A phone without a seat. It follows a party from room to room, and comes back after each fault."""

import asyncio

from tests.chaos.player import SILENT_SECONDS, Player
from tests.support.seats import PING_SECONDS


class Watcher(Player):
    _path = "/watch"

    async def _sit(self, socket):
        state = self._note(await socket.recv(), None)
        pinging = asyncio.create_task(_ping(socket))
        try:
            while state["phase"] != "closed":
                async with asyncio.timeout(SILENT_SECONDS):
                    frame = self._note(await socket.recv(), state)
                if frame["type"] == "state":
                    state = frame
        except TimeoutError:
            socket.transport.abort()
            raise
        finally:
            pinging.cancel()
            await asyncio.gather(pinging, return_exceptions=True)

    def _saw(self, state):
        self._witness.watched(self.number, state)

    async def _has_left(self, code):
        return False  # the crowd ends the watch when the party gets up


async def _ping(socket):
    while True:
        await asyncio.sleep(PING_SECONDS)
        await socket.send('{"type": "ping"}')
