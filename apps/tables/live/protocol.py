"""uvicorn's WebSocket protocol, with a way to send that never waits and a short cut for whole frames."""

from collections.abc import Callable
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.protocol import State

from apps.tables.live import outbox
from apps.tables.live.framing import TEXT, first_frame, text_frame
from apps.tables.live.link import MOST_UNREAD_BYTES, TOO_LARGE

EXTENSION = "paizhuo.socket"
_MOST_FRAGMENTS = 1024
_LARGEST_USUAL_READ = 4096
_OPEN = State.OPEN


class Socket(WebSocketsSansIOProtocol):
    """ASGI's `send` waits for a slow client and cannot cut one off; a table can afford neither.

    The consumer finds this object among its scope's extensions.
    """

    answer_at_once: Callable[[str], bool] | None = None  # True spares the consumer's task that text
    _between_frames = True

    def handle_connect(self, event: Any) -> None:
        super().handle_connect(event)
        if self.response.status_code == 101:
            self.scope["extensions"][EXTENSION] = {"socket": self}
            self.transport.set_write_buffer_limits(MOST_UNREAD_BYTES)

    def handle_cont(self, event: Any) -> None:
        """The library bounds the size of a message, but empty fragments have none."""
        if len(self.frames) < _MOST_FRAGMENTS:
            super().handle_cont(event)
        elif not self.transport.is_closing():
            self.conn.fail(TOO_LARGE, "too many fragments")
            self.handle_parser_exception()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        # Without these cycles a closed socket is freed now, and not by a pass of the collector over all.
        self.answer_at_once = None
        getattr(self, "scope", {}).get("extensions", {}).get(EXTENSION, {}).clear()

    def data_received(self, data: bytes) -> None:
        """Nearly every read is whole frames. After one that is not, the library parses all the rest."""
        if self.handshake_complete and self._between_frames:
            if len(data) <= _LARGEST_USUAL_READ:
                data = self._take_whole_frames(data)
            if not data:
                return
            self._between_frames = False
        super().data_received(data)

    def _take_whole_frames(self, data: bytes) -> bytes:
        """Gives what is left."""
        while data and (frame := first_frame(data)):
            size, payload = frame
            if data[0] == TEXT and payload.isascii() and self.conn.state is _OPEN and self.queue.empty():
                text = payload.decode()
                if not (self.answer_at_once and self.answer_at_once(text)):
                    self.queue.put_nowait({"type": "websocket.receive", "text": text})
            else:
                super().data_received(data[:size])
            data = b"" if self.transport.is_closing() else data[size:]
        return data

    def push(self, text: bytes) -> None:
        """Send a text frame, without waiting for the client."""
        outbox.put(self._write, text)

    def _write(self, text: bytes) -> None:
        if self.conn.state is _OPEN and not self.transport.is_closing():
            self.transport.write(text_frame(text))

    def pause_writing(self) -> None:
        """A client that has stopped reading is dropped."""
        self.transport.abort()

    def hang_up(self, code: int) -> None:
        """Close after the frames that are pushed."""
        if not (self.close_sent or self.transport.is_closing()):
            closing = self.loop.create_task(self.send({"type": "websocket.close", "code": code}))
            # The client may be gone by then.
            closing.add_done_callback(lambda task: task.cancelled() or task.exception())
