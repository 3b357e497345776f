"""Django's ASGI handler, made to share a process with live tables.

Django gives each request a thread. Twenty at once take the interpreter from the tables' event loop and
empty the database's pool, and together they finish no sooner than they would in turn.
"""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any

from asgiref.sync import ThreadSensitiveContext, sync_to_async
from django.core.handlers.asgi import ASGIHandler

from apps.common.intake import turn_away

_THREADS_KEPT = 16


class Handler(ASGIHandler):
    """Answers `width` requests at a time. One that is slow goes on, but gives its place to the next."""

    def __init__(self, width: int = 2, slow_seconds: float = 0.1, patience_seconds: float = 10) -> None:
        super().__init__()
        self._places = asyncio.Semaphore(width)
        self._slow, self._patience = slow_seconds, patience_seconds
        self._idle_threads: list[ThreadPoolExecutor] = []

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """A request still has a thread to itself, but not a new one: that costs more than most views."""
        thread = self._idle_threads.pop() if self._idle_threads else ThreadPoolExecutor(1, "request")
        async with ThreadSensitiveContext(executor=thread):
            await super().__call__(scope, receive, send)
        if len(self._idle_threads) < _THREADS_KEPT:  # any other ends as it is dropped
            self._idle_threads.append(thread)

    def load_middleware(self, is_async: bool = False) -> None:
        """No view is async, so a request stays in its thread and does not hop there for each step."""
        super().load_middleware(is_async=False)

    async def get_response_async(self, request: Any) -> Any:
        with ExitStack() as place:
            try:
                async with asyncio.timeout(self._patience):
                    await self._places.acquire()
            except TimeoutError:
                turn_away(request)
            else:
                place.callback(self._places.release)
                place.callback(asyncio.get_running_loop().call_later(self._slow, place.close).cancel)
            return await sync_to_async(self.get_response)(request)
