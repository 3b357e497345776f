"""The common case of RFC 6455, section 5.2, at a fraction of the library's cost."""

from struct import pack

from websockets.frames import apply_mask  # type: ignore[attr-defined]

_FINAL = _MASKED = 0x80
TEXT = _FINAL | 1
_LENGTH_IN_2_BYTES, _LENGTH_IN_8_BYTES = 126, 127


def text_frame(text: bytes) -> bytes:
    """As a server sends it."""
    length = len(text)
    if length < _LENGTH_IN_2_BYTES:
        return pack("!BB", TEXT, length) + text
    if length < 1 << 16:
        return pack("!BBH", TEXT, _LENGTH_IN_2_BYTES, length) + text
    return pack("!BBQ", TEXT, _LENGTH_IN_8_BYTES, length) + text


def first_frame(data: bytes) -> tuple[int, bytes] | None:
    """Its size and its payload, if the data starts with a whole final frame from a client, of under 64 KB."""
    if len(data) < 6 or not data[0] & _FINAL or not _MASKED <= data[1] < _MASKED + _LENGTH_IN_8_BYTES:
        return None
    length, start = data[1] - _MASKED, 6
    if length == _LENGTH_IN_2_BYTES:
        length, start = int.from_bytes(data[2:4]), 8
    end = start + length
    return (end, apply_mask(data[start:end], data[start - 4 : start])) if len(data) >= end else None
