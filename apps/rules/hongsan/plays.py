"""The plays of 捉红三 and which beats which."""

from collections import defaultdict
from dataclasses import dataclass
from enum import IntEnum
from itertools import combinations
from typing import NamedTuple

from apps.rules.cards import BIG_JOKER, JOKERS, SMALL_JOKER, Card, Cards, rank_name, rank_of

HEART_THREE, DIAMOND_THREE = RED_THREES = ("H3", "D3")
BLACK_THREES = ("S3", "C3")

_PROMOTED = "promoted"
_HEIGHT = {rank: height for height, rank in enumerate((*"56789TJQKA234", _PROMOTED, SMALL_JOKER, BIG_JOKER))}


class Kind(IntEnum):
    SINGLE = 1
    PAIR = 2
    TRIPLE = 3
    QUAD = 4
    ROCKET = 5  # both jokers, and what equals them


class Power(NamedTuple):
    kind: Kind
    height: int

    def beats(self, standing: "Power") -> bool:
        return self > standing and (self.kind == standing.kind or self.kind >= Kind.TRIPLE)


@dataclass(frozen=True, slots=True)
class Ranking:
    """The order of plays in one hand, which depends on the seats, the options and what was shown."""

    diamond_promoted: bool
    red_pair_is_rocket: bool  # when both are promoted

    def is_promoted(self, card: Card) -> bool:
        return card == HEART_THREE or (card == DIAMOND_THREE and self.diamond_promoted)

    def height(self, card: Card) -> int:
        return _HEIGHT[_PROMOTED if self.is_promoted(card) else rank_of(card)]

    def power(self, cards: Cards) -> Power | None:
        """None if these cards, in deck order, are no play."""
        if len(cards) == 1:
            return Power(Kind.SINGLE, self.height(cards[0]))
        if cards == JOKERS:
            return Power(Kind.ROCKET, 0)
        if cards == RED_THREES and self.diamond_promoted:
            return Power(Kind.ROCKET, 0) if self.red_pair_is_rocket else Power(Kind.PAIR, _HEIGHT[_PROMOTED])
        ranks = {rank_of(card) for card in cards}
        return Power(Kind(len(cards)), _HEIGHT[ranks.pop()]) if len(ranks) == 1 else None

    def low_to_high(self, cards: Cards) -> Cards:
        """Cards in deck order, sorted by height and then ♦ ♣ ♥ ♠."""
        return tuple(sorted(cards, key=self.height, reverse=True))[::-1]

    def plays(self, cards: Cards) -> list[tuple[Power, Cards]]:
        """Every play in a hand that is in deck order, weakest first, equal ones in the order ♦ ♣ ♥ ♠."""
        groups: dict[str, list[Card]] = defaultdict(list)
        for card in cards:
            groups["jokers" if card in JOKERS else card[1]].append(card)
        found = [
            (power, play)
            for group in groups.values()
            for size in range(1, len(group) + 1)
            for play in combinations(group, size)
            if (power := self.power(play))
        ]
        return sorted(found, key=lambda play: play[0], reverse=True)[::-1]


def name_of(cards: Cards, power: Power) -> str:
    """A play as it is called at the table."""
    rank = rank_name(cards[0])
    if power.kind == Kind.ROCKET:
        return "双王" if cards == JOKERS else "双3"
    if power.height == _HEIGHT[_PROMOTED]:
        rank = "红3"
    return {Kind.SINGLE: rank, Kind.PAIR: f"对{rank}", Kind.TRIPLE: f"{rank}炸", Kind.QUAD: f"{rank}轰炸"}[
        power.kind
    ]
