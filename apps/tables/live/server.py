"""The ASGI side of live tables: their sockets, and the lifespan in which the hub runs."""

from collections.abc import Awaitable, Callable
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import URLRouter
from django.urls import re_path

from apps.common.jobs import stop_pools
from apps.tables.live.consumer import SeatConsumer
from apps.tables.live.hub import Hub
from apps.tables.live.pulse import Pulse

Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]


class _NoSuchSocket(AsyncWebsocketConsumer):
    channel_layer_alias = "none"

    async def connect(self) -> None:
        await self.close()


class TableServer:
    _routes: URLRouter

    async def lifespan(self, scope: Any, receive: Receive, send: Send) -> None:
        await receive()
        hub = Hub()
        pulse = Pulse(hub)
        await pulse.start()
        routes: list[Any] = [
            re_path(r"^ws/v1/rooms/(?P<code>[0-9]{6})/?$", SeatConsumer.as_asgi(hub=hub)),  # type: ignore[arg-type]
            re_path(r"", _NoSuchSocket.as_asgi()),  # type: ignore[arg-type]
        ]
        self._routes = URLRouter(routes)
        await send({"type": "lifespan.startup.complete"})

        await receive()
        await hub.stop()
        pulse.stop()
        stop_pools()
        await send({"type": "lifespan.shutdown.complete"})

    async def websocket(self, scope: Any, receive: Receive, send: Send) -> None:
        await self._routes(scope, receive, send)
