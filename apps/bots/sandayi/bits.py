"""Sets of cards as bits, laid out once trumps are known.

From the lowest bit: three side suits and the trump suit, each from 3 to A, then the three side 2s, the 2 of
trumps and the jokers. Within a suit a higher bit is a higher card, so `card > others` says that it is best.
"""

from collections.abc import Iterable

from apps.bots.sampling import each
from apps.rules.cards import DECK, SUITS, Card, Cards, in_deck_order
from apps.rules.sandayi.order import low_to_high, points_in

ALL = (1 << len(DECK)) - 1
SIDE_SUITS = (0xFFF, 0xFFF << 12, 0xFFF << 24)
SIDES = sum(SIDE_SUITS)
TRUMPS = ALL ^ SIDES
ACES = 0x800800800
SIDE_TWOS = 0b111 << 48
BIG_TRUMPS = 0b111111 << 48  # the 2s and the jokers

BIT = {trump: {card: 1 << at for at, card in enumerate(low_to_high(DECK, trump))} for trump in SUITS}
CARD = {trump: {bit: card for card, bit in BIT[trump].items()} for trump in SUITS}

# The layout has the same shape under any trump suit.
WORTH = {bit: points_in([card]) for card, bit in BIT["S"].items()}
FIVES = sum(bit for bit, worth in WORTH.items() if worth == 5)
TENS = sum(bit for bit, worth in WORTH.items() if worth == 10)  # the 10s and the Ks
POINTS = FIVES | TENS
BLANKS = ALL ^ POINTS

SUIT = {bit: suit for suit in (*SIDE_SUITS, TRUMPS) for bit in WORTH if bit & suit}
BEATERS = {bit: (SUIT[bit] | TRUMPS) & -(bit << 1) & ~(SIDE_TWOS if bit & SIDE_TWOS else 0) for bit in WORTH}


def bits_of(cards: Iterable[Card], trump: str) -> int:
    return sum(map(BIT[trump].__getitem__, cards))


def relaid(cards: int, old: str, new: str) -> int:
    """The same cards in the layout of another trump suit."""
    return cards if old == new else sum(BIT[new][CARD[old][card]] for card in each(cards))


def cards_of(cards: int, trump: str) -> Cards:
    return in_deck_order(CARD[trump][card] for card in each(cards))


def highest(cards: int) -> int:
    return 1 << cards.bit_length() >> 1


def points(cards: int) -> int:
    return 5 * (cards & FIVES).bit_count() + 10 * (cards & TENS).bit_count()


def above(cards: int, others: int) -> int:
    """Those of the cards that are higher than all the others."""
    return cards & -(1 << others.bit_length())
