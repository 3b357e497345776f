"""The orders that count as revenue, and the ledger's side of them."""

from datetime import date
from typing import NamedTuple

from django.conf import settings
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from apps.console.business.report import Period
from apps.payments.models import Order
from apps.wallet.models import Account, Entry, Kind, Unit


class Move(NamedTuple):
    """Cards and money of an order. Both are negative when they go back."""

    day: date
    cards: int
    fen: int
    is_purchase: bool


def paid_orders() -> QuerySet[Order]:
    """With those that were refunded later."""
    orders = Order.objects.filter(credited_at__isnull=False)
    return orders.filter(simulated=False) if settings.PRODUCTION else orders


def moves(period: Period) -> list[Move]:
    price = Subquery(paid_orders().filter(number=OuterRef("transfer__order_no")).values("price_fen"))
    entries = Entry.objects.filter(
        player=None, account=Account.SALES, unit=Unit.CARDS, **period.holds("created_at")
    ).annotate(fen=price)
    return [
        Move(timezone.localdate(at), -amount, fen if amount < 0 else -fen, kind == Kind.PURCHASE)
        for at, amount, fen, kind in entries.values_list("created_at", "amount", "fen", "transfer__kind")
        if fen
    ]
