"""uvicorn's WebSocket protocol, with a way to send that never waits and a short cut for whole frames."""

from collections.abc import Callable
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.protocol import State

from apps.tables.live.framing import TEXT, payload_of, text_frame

EXTENSION = "paizhuo.socket"
MOST_UNREAD_BYTES = 128 * 1024


class Socket(WebSocketsSansIOProtocol):
    """ASGI's `send` waits for a slow client and cannot cut one off; a table can afford neither.

    The consumer finds this object among its scope's extensions.
    """

    answer_at_once: Callable[[str], bool] | None = None  # True spares the consumer's task that text
    _between_frames = True

    def handle_connect(self, event: Any) -> None:
        super().handle_connect(event)
        if self.response.status_code == 101:
            self.scope["extensions"] = {EXTENSION: {"socket": self}}

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        # Without these cycles a closed socket is freed now, and not by a pass of the collector over all.
        self.answer_at_once = None
        getattr(self, "scope", {}).get("extensions", {}).get(EXTENSION, {}).clear()

    def data_received(self, data: bytes) -> None:
        """Nearly every read is one whole frame. After one that is not, the library parses all the rest."""
        if self.handshake_complete and self._between_frames:
            payload = payload_of(data)
            if payload is None:
                self._between_frames = False
            elif (
                data[0] == TEXT and payload.isascii() and self.conn.state is State.OPEN and self.queue.empty()
            ):
                text = payload.decode()
                if not (self.answer_at_once and self.answer_at_once(text)):
                    self.queue.put_nowait({"type": "websocket.receive", "text": text})
                return
        super().data_received(data)

    def push(self, text: bytes) -> None:
        """Write a text frame at once. A client that has stopped reading is dropped."""
        transport = self.transport
        if self.conn.state is State.OPEN and not transport.is_closing():
            transport.write(text_frame(text))
            if transport.get_write_buffer_size() > MOST_UNREAD_BYTES:
                transport.abort()

    def hang_up(self, code: int) -> None:
        """Close after the frames that are written."""
        if not (self.close_sent or self.transport.is_closing()):
            closing = self.loop.create_task(self.send({"type": "websocket.close", "code": code}))
            # The client may be gone by then.
            closing.add_done_callback(lambda task: task.cancelled() or task.exception())
