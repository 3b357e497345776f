"""Frames wait here until the event loop ends its round, and are then written one after another.

A write between two views evicts the code that builds them from the processor's caches.
"""

import asyncio
from collections.abc import Callable

_waiting: list[tuple[Callable[[bytes], None], bytes]] = []


def put(write: Callable[[bytes], None], frame: bytes) -> None:
    if not _waiting:
        asyncio.get_running_loop().call_soon(_flush)
    _waiting.append((write, frame))


def _flush() -> None:
    batch = _waiting.copy()
    _waiting.clear()
    for write, frame in batch:
        write(frame)
