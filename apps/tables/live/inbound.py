"""Reading what a socket sends: its handshake and its frames."""

import time
from collections.abc import Callable, Mapping
from urllib.parse import parse_qs, urlsplit

import msgspec
from django.conf import settings

from apps.accounts.identity import Identity, identify
from apps.common.refusal import Refusal
from apps.rooms.codes import room_with_code
from apps.tables import log
from apps.tables.core.commands import Contribute, Frame
from apps.tables.core.state import Table

LARGEST_FRAME = 4096


class _Ping(msgspec.Struct, tag="ping"):
    pass


_decode = msgspec.json.Decoder(Frame | _Ping).decode


class Allowance:
    """A token bucket."""

    def __init__(self, burst: int, per_second: int) -> None:
        self._burst, self._per_second = burst, per_second
        self._left, self._at = float(burst), time.monotonic()

    def take(self, now: float) -> bool:
        self._left = min(self._burst, self._left + (now - self._at) * self._per_second)
        self._at = now
        if self._left < 1:
            return False
        self._left -= 1
        return True


def admit(
    headers: Mapping[str, str], code: str, cached: Callable[[str], Table | None]
) -> tuple[Identity, Table] | None:
    """Who this is and their table, if they are seated at it. Only the log can turn them away."""
    identity = identify(headers)
    if identity is None or not _origin_allowed(headers, required=identity.by_cookie):
        return None
    if (table := cached(code)) and table.seat_of(identity.player_id) is not None:
        return identity, table
    room = room_with_code(code)
    table = log.load(room.pk) if room else None
    return (identity, table) if table and table.seat_of(identity.player_id) is not None else None


def _origin_allowed(headers: Mapping[str, str], required: bool) -> bool:
    if (origin := headers.get("origin")) is None:
        return not required
    try:
        return origin == settings.PUBLIC_URL or urlsplit(origin).netloc == headers.get("host")
    except ValueError:
        return False


def contribution_in(query: bytes, player: int) -> Contribute | None:
    fields = {name: values[0] for name, values in parse_qs(query.decode("latin-1")).items()}
    try:
        return msgspec.convert({**fields, "player": player}, Contribute)
    except msgspec.ValidationError:
        return None


def command_in(text: str | None, player: int) -> Frame | None:
    """None is a ping."""
    if text is not None and len(text) > LARGEST_FRAME:
        raise Refusal("too_large", "消息太长了", 413)
    try:
        frame: Frame | _Ping = _decode(text or "")
    except (msgspec.MsgspecError, RecursionError, ValueError):
        raise Refusal("bad_frame", "看不懂这条消息，请刷新页面再试", 400) from None
    return None if isinstance(frame, _Ping) else msgspec.structs.replace(frame, player=player)
