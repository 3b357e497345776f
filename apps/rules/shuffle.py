"""The deal as a function of a committed seed and the players' own randomness (docs/fair-deal.md)."""

import hashlib
import itertools
import struct
from collections.abc import Iterator
from dataclasses import dataclass

from apps.rules.cards import Cards

_WORD_RANGE = 2**32


def commitment_to(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


class Draws:
    """Unbiased random choices from SHA-256 in counter mode."""

    def __init__(self, key: str) -> None:
        self._words = self._stream(key)

    @staticmethod
    def _stream(key: str) -> Iterator[int]:
        for block in itertools.count():
            yield from struct.unpack(">8I", hashlib.sha256(f"{key}|{block}".encode()).digest())

    def below(self, bound: int) -> int:
        # Words in the last, partial run of `bound` would favour the low results.
        limit = _WORD_RANGE - _WORD_RANGE % bound
        return next(word for word in self._words if word < limit) % bound

    def shuffled(self, cards: Cards) -> Cards:
        deck = list(cards)
        for last in range(len(deck) - 1, 0, -1):
            pick = self.below(last + 1)
            deck[last], deck[pick] = deck[pick], deck[last]
        return tuple(deck)


@dataclass(frozen=True, slots=True)
class Shuffle:
    """Everything that a deal follows from."""

    seed: str  # the server's, in hex; secret until the counted hand is over
    entropy: tuple[str, ...]  # each seat's contribution in hex, or ""
    redeals: int  # how many deals this seed has made before
    opener: int | None

    def draws(self) -> Draws:
        return Draws(f"paizhuo-deal-1|{self.seed}|{','.join(self.entropy)}|{self.redeals}")
