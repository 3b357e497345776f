"""Cards as bits, and a hand as the set of plays that it falls into: its groups, again one bit for each.

Groups run from the lowest bit: singles, pairs, triples and quads, each from low to high, then 双3 and both
jokers. So the lowest bit of `groups & BEATERS[standing]` is the cheapest answer that breaks nothing up.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from apps.rules.cards import JOKERS, SUITS, Card, Cards, in_deck_order
from apps.rules.hongsan.plays import BLACK_THREES, RED_THREES, Kind, Power, Ranking

FIVE, SIX, SEVEN, EIGHT, NINE, TEN, JACK, QUEEN, KING, ACE, TWO, THREE, FOUR = (1 << at for at in range(13))
PROMOTED, SMALL_JOKER, BIG_JOKER = 1 << 13, 1 << 14, 1 << 15
PAIRED, TRIPLED, QUADRUPLED = 16, 30, 43  # how far each kind lies above its single
RED_ROCKET, ROCKET = 1 << 56, 1 << 57

SINGLES = (1 << PAIRED) - 1
PAIRS = (1 << TRIPLED) - (1 << PAIRED)
BOMBS = (ROCKET << 1) - (1 << TRIPLED)
FIVES = FIVE | FIVE << PAIRED | FIVE << TRIPLED | FIVE << QUADRUPLED

_FIRST_BIT = {Kind.SINGLE: 0, Kind.PAIR: PAIRED, Kind.TRIPLE: TRIPLED, Kind.QUAD: QUADRUPLED}
_POWER = {
    1 << first + height: Power(kind, height)
    for (kind, first), heights in zip(_FIRST_BIT.items(), (16, 14, 13, 13), strict=True)
    for height in range(heights)
} | dict.fromkeys((RED_ROCKET, ROCKET), Power(Kind.ROCKET, 0))
BEATERS = {play: sum(other for other in _POWER if _POWER[other].beats(_POWER[play])) for play in _POWER}
SIZE = {play: 2 if power.kind == Kind.ROCKET else int(power.kind) for play, power in _POWER.items()}

# Each suit has 13 bits, in the order of the singles. The 3s and jokers, whose grouping varies, follow apart.
_ODD_CARDS = (*RED_THREES, *BLACK_THREES, *JOKERS)
_ODD_AT = 52
BIT = {
    suit + rank: 1 << 13 * row + height
    for row, suit in enumerate(SUITS)
    for height, rank in enumerate("56789TJQKA234")
} | {card: 1 << _ODD_AT + at for at, card in enumerate(_ODD_CARDS)}
RED_CARDS = BIT["H3"] | BIT["D3"]
BLACK_CARDS = BIT["S3"] | BIT["C3"]


class _OddGroups(NamedTuple):
    groups: int
    red: int  # those that hold a red 3
    black: int  # those that hold a black 3 and no red one


def bits_of(cards: Iterable[Card]) -> int:
    return sum(map(BIT.__getitem__, cards))


def group_of(cards: Cards, ranking: Ranking) -> int:
    """The bit of a play, whose cards are in deck order."""
    power = ranking.power(cards)
    assert power is not None
    if power.kind == Kind.ROCKET:
        return ROCKET if cards == JOKERS else RED_ROCKET
    return 1 << _FIRST_BIT[power.kind] + power.height


def piles_of(cards: Iterable[Card], ranking: Ranking) -> dict[int, Cards]:
    """The cards of each group. A promoted 3 stands apart from the other 3s, unless it makes them a bomb."""
    cards = in_deck_order(cards)
    apart = sum(card[1] == "3" for card in cards) < 3 or sum(map(ranking.is_promoted, cards)) == 2
    piles: dict[str, list[Card]] = {}
    for card in cards:
        pile = "jokers" if card in JOKERS else "promoted" if apart and ranking.is_promoted(card) else card[1]
        piles.setdefault(pile, []).append(card)
    return {group_of(tuple(pile), ranking): tuple(pile) for pile in piles.values()}


class Grouping:
    """`piles_of` for cards that are bits, under one ranking."""

    def __init__(self, ranking: Ranking) -> None:
        self.ranking = ranking
        self._odd = [self._group_odd(cards) for cards in range(1 << len(_ODD_CARDS))]

    def _group_odd(self, cards: int) -> _OddGroups:
        piles = piles_of((card for at, card in enumerate(_ODD_CARDS) if cards >> at & 1), self.ranking)
        red = sum(group for group, pile in piles.items() if bits_of(pile) & RED_CARDS)
        threes = sum(group for group, pile in piles.items() if pile[0] not in JOKERS)
        return _OddGroups(sum(piles), red, threes ^ red)

    def odd(self, cards: int) -> _OddGroups:
        return self._odd[cards >> _ODD_AT]

    def groups(self, cards: int) -> int:
        # Adds up the four suits for all ranks at once.
        a, b, c, d = cards & 0x1FFF, cards >> 13 & 0x1FFF, cards >> 26 & 0x1FFF, cards >> 39 & 0x1FFF
        uneven, four = a ^ b ^ c ^ d, a & b & c & d
        several = a & b | c & d | (a | b) & (c | d)
        three = uneven & several
        return (
            uneven ^ three
            | (several ^ three ^ four) << PAIRED
            | three << TRIPLED
            | four << QUADRUPLED
            | self._odd[cards >> _ODD_AT].groups
        )


grouping_for = cache(Grouping)


def halves_of(groups: int) -> int:
    """The singles to be had by breaking up a pair. Breaking up the jokers or 双3 does not measurably pay."""
    return (groups & PAIRS) >> PAIRED


def broken_for(single: int, groups: int) -> tuple[int, int]:
    """The group that gives up a single which the hand does not hold alone, and what remains of it."""
    if single == SMALL_JOKER:
        return ROCKET, BIG_JOKER
    return (RED_ROCKET if single == PROMOTED and groups & RED_ROCKET else single << PAIRED), single
