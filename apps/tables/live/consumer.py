import logging
import time
from collections.abc import Awaitable, Callable
from contextvars import copy_context
from functools import partial
from typing import Any

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from msgspec.json import encode

from apps.common import logs
from apps.common.limits import TooMany
from apps.common.refusal import Refusal
from apps.tables.core.commands import Act
from apps.tables.live import handshake, inbound, protocol
from apps.tables.live import link as links
from apps.tables.live.database import DatabaseAway
from apps.tables.live.hub import Hub
from apps.tables.live.link import Link
from apps.tables.live.table import LiveTable
from apps.tables.metrics import MOVE_SECONDS, SOCKETS

logger = logging.getLogger(__name__)

_PONG = b'{"type":"pong","seq":%d}'


class SeatConsumer(AsyncWebsocketConsumer):
    """One player's socket at one table (docs/socket.md)."""

    live: LiveTable | None = None
    link: Link
    _idle = False  # its task is waiting for a frame
    _moving = False  # a move that it heard at once is not yet answered

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self.hub = hub
        self.frames = inbound.Allowance(1000, per_second=200)
        self.chatter = inbound.Allowance(120, per_second=5)  # what is not a move could fill the log unbounded

    async def __call__(
        self, scope: Any, receive: Callable[[], Awaitable[Any]], send: Callable[[Any], Awaitable[None]]
    ) -> None:
        """Channels' loop without its channel for each socket, and without its thread hop for each message."""
        self.scope, self.base_send = scope, send
        try:
            while True:
                self._idle = True
                message = await receive()
                self._idle = False
                await getattr(self, get_handler_name(message))(message)
        except (StopConsumer, OSError):
            pass
        finally:  # `disconnect` is not called for a consumer that raises
            if self.live:
                SOCKETS.dec()
                self.live.part(self.link)

    async def connect(self) -> None:
        try:
            async with self.hub.entrance.turn():
                await self._enter()
        except TooMany as refusal:
            wait = [(b"retry-after", b"%d" % refusal.retry_after)]
            send: Any = self.base_send  # its type does not know the extension for refusing with a status
            await send({"type": "websocket.http.response.start", "status": 429, "headers": wait})
            await send({"type": "websocket.http.response.body", "body": b""})
            raise StopConsumer from None
        except DatabaseAway:
            await self.accept()  # a refused handshake would tell the page that it has no seat
            await self.close(links.TRY_LATER)

    async def _enter(self) -> None:
        socket: Any = self.scope["extensions"][protocol.EXTENSION].get("socket")  # type: ignore[index]
        if socket is None:  # its page gave up waiting
            raise StopConsumer
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in self.scope["headers"]}
        code = self.scope["url_route"]["kwargs"]["code"]
        peer = (self.scope.get("client") or [""])[0]
        admitted = await self.hub.reads.run(handshake.admit, headers, peer, code, self.hub.open_table)
        if admitted is None:
            await self.close()
            return
        identity, table = admitted
        await self.accept()
        self.link, self.live = Link(identity, socket), self.hub.adopt(table)
        SOCKETS.inc()
        logs.about(room=table.setup.code, room_id=table.setup.room_id, player=identity.player_id)
        logged = copy_context()
        socket.answer_at_once = lambda text: logged.run(self._hear_at_once, text)
        try:
            await self.live.greet(
                self.link, inbound.contribution_in(self.scope["query_string"], self.link.player)
            )
        except Refusal:
            self.link.close(links.TRY_LATER)

    async def disconnect(self, code: int) -> None:
        if self.live is None:
            return
        self.live.part(self.link)
        self.hub.start(self.live.report_presence())

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.live and not self.link.ended:
            try:
                await self._hear(self.live, text_data)
            except Exception as error:
                self._fail(error)

    async def _hear(self, live: LiveTable, text: str | None) -> None:
        link, now = self.link, time.monotonic()
        link.heard_at = now
        if self._moving:  # frames are answered in order
            await live.wait_for_move()
        if not self.frames.take(now):
            self._refuse(_too_fast())
            link.close(links.TOO_FAST)
            return
        if link.silent:
            link.silent = False
            await live.report_presence()
        command = inbound.command_in(text, link.player)
        if command is None:
            link.push(_PONG % live.table.seq)
        elif isinstance(command, Act):
            await live.submit(command)
            self._answer_move(now, None)
        elif self.chatter.take(now):
            await live.submit(command)
        else:
            raise _too_fast()

    def _hear_at_once(self, text: str) -> bool:
        """Nearly all frames are pings and legal moves with nothing to wait for. `_hear` gets the rest."""
        link, live = self.link, self.live
        if live is None or not self._idle or self._moving or link.silent or link.ended:
            return False
        link.heard_at = now = time.monotonic()
        try:
            command = inbound.command_in(text, link.player)
            if not self.frames.has_any(now):
                return False
            if command is None:
                link.push(_PONG % live.table.seq)
            elif isinstance(command, Act) and live.move_at_once(command, partial(self._answer_move, now)):
                self._moving = True
            else:
                return False
        except Exception:  # `_hear` meets the same, and answers it
            return False
        return self.frames.take(now)

    def _answer_move(self, heard_at: float, error: BaseException | None) -> None:
        self._moving = False
        if error:
            self._fail(error)
        else:
            MOVE_SECONDS.observe(time.monotonic() - heard_at)

    def _fail(self, error: BaseException) -> None:
        if not isinstance(error, Refusal):
            logger.error("A frame failed", exc_info=error)
            error = DatabaseAway()
        self._refuse(error)

    def _refuse(self, refusal: Refusal) -> None:
        self.link.push(encode({"type": "error", **refusal.body}))


def _too_fast() -> Refusal:
    return Refusal("too_fast", "操作太快了，请稍等一下", 429)
