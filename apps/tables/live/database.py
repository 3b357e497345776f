"""The event loop's way to the database: a few threads that keep their connections."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from django.db import InterfaceError, OperationalError, connection

from apps.common.database import promptly
from apps.common.refusal import Refusal

P = ParamSpec("P")
R = TypeVar("R")


class DatabaseAway(Refusal):
    def __init__(self) -> None:
        super().__init__("try_again", "服务器忙，请再试一次", 503)


class Lane:
    """Threads for one kind of work, so that no other kind can hold it up."""

    def __init__(self, name: str, threads: int) -> None:
        self._pool = ThreadPoolExecutor(threads, name)

    async def run(self, function: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
        call = partial(function, *args, **kwargs)
        return await asyncio.get_running_loop().run_in_executor(self._pool, _guarded, call)

    def stop(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)


def _guarded(call: Callable[[], R]) -> R:
    try:
        with promptly():
            return call()
    except (OperationalError, InterfaceError) as error:
        connection.close()  # the next call gets a new one
        raise DatabaseAway from error
