"""Room cards, the only thing that money buys."""

from apps.wallet.ledger import Origin, between, count, post
from apps.wallet.models import Account, Kind, Unit


def credit(key: str, player_id: int, cards: int, origin: Origin) -> None:
    post(Kind.PURCHASE, key, between(Account.SALES, player_id, Unit.CARDS, count(cards)), origin)


def take_back(key: str, player_id: int, cards: int, origin: Origin) -> None:
    """Before a refund. Refuses with `not_enough_cards` if they are spent or reserved."""
    post(Kind.REFUND, key, between(Account.SALES, player_id, Unit.CARDS, -count(cards)), origin)


def give_back(key: str, player_id: int, cards: int, origin: Origin) -> None:
    """After a refund that failed."""
    post(Kind.REFUND_FAILED, key, between(Account.SALES, player_id, Unit.CARDS, count(cards)), origin)
