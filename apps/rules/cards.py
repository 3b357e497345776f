"""A card is a suit and a rank, as in "ST" for ♠10; "BJ" and "RJ" are the small and the big joker."""

from collections.abc import Iterable
from itertools import filterfalse
from typing import TypeAlias

Card: TypeAlias = str
Cards: TypeAlias = tuple[Card, ...]

SUITS = ("S", "H", "C", "D")
RANKS = tuple("3456789TJQKA2")
SMALL_JOKER, BIG_JOKER = JOKERS = ("BJ", "RJ")
DECK: Cards = (*(suit + rank for suit in SUITS for rank in RANKS), *JOKERS)

SUIT_NAMES = {"S": "黑桃", "H": "红桃", "C": "梅花", "D": "方块"}

_PLACE = {card: place for place, card in enumerate(DECK)}


def is_card(value: object) -> bool:
    return isinstance(value, str) and value in _PLACE


def in_deck_order(cards: Iterable[Card]) -> Cards:
    """The one spelling of a set of cards, since their order never matters."""
    return tuple(sorted(cards, key=_PLACE.__getitem__))


def without(cards: Cards, gone: Cards) -> Cards:
    return tuple(filterfalse(gone.__contains__, cards))


def rank_of(card: Card) -> str:
    """The rank; each joker is a rank of its own, so that "BJ" is never taken for a jack."""
    return card if card in JOKERS else card[1]


def rank_name(card: Card) -> str:
    return {SMALL_JOKER: "小王", BIG_JOKER: "大王", "T": "10"}.get(rank_of(card), card[1])


def card_name(card: Card) -> str:
    return rank_name(card) if card in JOKERS else SUIT_NAMES[card[0]] + rank_name(card)
