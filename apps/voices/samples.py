"""Sound as we store it: one channel, one µ-law byte for each sample, and no header (docs/voices.md).

Any bytes are valid sound, so the server parses nothing and checks only the length.
"""

from apps.common.refusal import Refusal

RATE = 12_000
TALK_SECONDS = 10
LINE_SECONDS = 5
_FEWEST = RATE // 10


def require_length(samples: bytes, seconds: int) -> None:
    if len(samples) > seconds * RATE:
        raise Refusal("too_large", f"一段最长 {seconds} 秒", 413)
    if len(samples) < _FEWEST:
        raise Refusal("too_short", "这一段太短了", 400)
