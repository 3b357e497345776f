"""One player's socket as a table sees it."""

import time

from apps.accounts.identity import Identity
from apps.tables.live.protocol import Socket

SILENT_SECONDS = 9
FORGOTTEN_SECONDS = 300

DONE, SILENT, SIGNED_OUT, REPLACED, TOO_FAST, TRY_LATER = 1000, 4000, 4001, 4002, 4008, 1013


class Link:
    def __init__(self, identity: Identity, socket: Socket) -> None:
        self.player = identity.player_id
        self.credentials = (identity.credential, f"player:{identity.player_id}")
        self.heard_at = time.monotonic()
        self.silent = False
        self.ended = False  # nothing more is sent or heard
        self.shown_seq: int | None = None  # None until it may be sent its first state
        self._socket = socket

    def push(self, frame: bytes) -> None:
        if not self.ended:
            self._socket.push(frame)

    def close(self, code: int) -> None:
        if not self.ended:
            self.ended = True
            self._socket.hang_up(code)
