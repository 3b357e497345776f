"""One player's socket as a table sees it: frames out, signs of life in."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

from apps.accounts.identity import Identity

SILENT_SECONDS = 9
FORGOTTEN_SECONDS = 300
MOST_UNREAD = 128

DONE, SILENT, SIGNED_OUT, REPLACED, TOO_FAST, TRY_LATER = 1000, 4000, 4001, 4002, 4008, 1013


class Link:
    def __init__(self, identity: Identity, send: Callable[[Any], Awaitable[None]]) -> None:
        self.player = identity.player_id
        self.credentials = (identity.credential, f"player:{identity.player_id}")
        self.heard_at = time.monotonic()
        self.silent = False
        self.ended = False  # nothing more is sent or heard
        self.dropped = False
        self.shown_seq = 0
        self._send = send
        self._unsent: deque[dict[str, Any]] = deque()
        self._sender: asyncio.Task[None] | None = None

    def push(self, frame: str) -> None:
        """Never waits, so one slow phone cannot hold up a table. A client that stops reading is dropped."""
        if len(self._unsent) >= MOST_UNREAD:
            self.drop()
        self._queue({"type": "websocket.send", "text": frame})

    async def give_way(self) -> None:
        """Let queued frames out. A burst is read without yielding, and its answers would look unread."""
        if len(self._unsent) > MOST_UNREAD // 8:
            await asyncio.sleep(0)

    def close(self, code: int) -> None:
        """After the frames that are queued."""
        self._queue({"type": "websocket.close", "code": code})
        self.ended = True

    def drop(self) -> None:
        self.ended = self.dropped = True
        self._unsent.clear()
        if self._sender:
            self._sender.cancel()

    def _queue(self, message: dict[str, Any]) -> None:
        if not self.ended:
            self._unsent.append(message)
            self._sender = self._sender or asyncio.create_task(self._drain())

    async def _drain(self) -> None:
        try:
            while self._unsent:
                await self._send(self._unsent.popleft())
        except (OSError, RuntimeError):  # the socket is closed, and its consumer is about to hear so
            self.ended = True
            self._unsent.clear()
        finally:
            self._sender = None
