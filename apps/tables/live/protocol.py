"""uvicorn's WebSocket protocol, with a way to send that never waits."""

from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.protocol import State

EXTENSION = "paizhuo.socket"
MOST_UNREAD_BYTES = 128 * 1024


class Socket(WebSocketsSansIOProtocol):
    """ASGI's `send` waits for a slow client and cannot cut one off; a table can afford neither.

    The consumer finds this object among its scope's extensions.
    """

    def handle_connect(self, event: Any) -> None:
        super().handle_connect(event)
        if self.response.status_code == 101:
            self.scope["extensions"] = {EXTENSION: {"socket": self}}

    def push(self, text: bytes) -> None:
        """Write a text frame at once. A client that has stopped reading is dropped."""
        if self.conn.state is State.OPEN and not self.transport.is_closing():
            self.conn.send_text(text)
            self.transport.write(b"".join(self.conn.data_to_send()))
            if self.transport.get_write_buffer_size() > MOST_UNREAD_BYTES:
                self.transport.abort()

    def hang_up(self, code: int) -> None:
        """Close after the frames that are written."""
        if not (self.close_sent or self.transport.is_closing()):
            closing = self.loop.create_task(self.send({"type": "websocket.close", "code": code}))
            closing.add_done_callback(
                lambda task: task.cancelled() or task.exception()
            )  # it may be gone by then
