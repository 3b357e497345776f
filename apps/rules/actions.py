"""What a seat can do, and how that is written in JSON."""

from typing import Any, NamedTuple

from apps.rules.cards import SUITS, Card, Cards, in_deck_order, is_card

_WITH_CARDS = ("bury", "play", "show", "stake")
_BARE = ("pass", "redeal", "concede")


class IllegalAction(Exception):
    """An action that the rules do not allow: a stable word, and the reason in Chinese."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message


class Action(NamedTuple):
    type: str
    cards: Cards = ()  # in deck order, so that equal actions compare equal
    value: int = 0
    suit: str = ""

    def to_json(self) -> dict[str, Any]:
        kind, cards, value, suit = self
        if kind == "bury" and not cards:
            return {"type": kind, "count": value}
        if kind in _WITH_CARDS:
            return {"type": kind, "cards": list(cards)}
        if kind == "bid":
            return {"type": kind, "value": value}
        if kind == "trump":
            return {"type": kind, "suit": suit}
        return {"type": kind}


class Move(NamedTuple):
    seat: int
    action: Action

    def to_json(self) -> dict[str, Any]:
        return {"seat": self.seat, **self.action.to_json()}


PASS = Action("pass")


def with_cards(kind: str, *cards: Card) -> Action:
    return Action(kind, in_deck_order(cards))


def parse_action(data: dict[str, Any]) -> Action:
    kind = data.get("type")
    if kind in _BARE:
        return Action(kind)
    if kind == "bid" and type(data.get("value")) is int:
        return Action("bid", value=data["value"])
    if kind == "trump" and data.get("suit") in SUITS:
        return Action("trump", suit=data["suit"])
    if kind in _WITH_CARDS:
        cards = data.get("cards", [])
        if isinstance(cards, list) and len(cards) == 1 and is_card(cards[0]):  # most moves
            return Action(kind, (cards[0],))
        if isinstance(cards, list) and all(map(is_card, cards)) and len(set(cards)) == len(cards):
            return with_cards(kind, *cards)
    raise IllegalAction("bad_action", "没有这种操作")
