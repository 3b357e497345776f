from functools import partial

from apps.common.jobs import job
from apps.payments import following, orders, refunds
from apps.payments.bills import keeping
from apps.payments.gateways.current import gateway
from apps.payments.models import Order, Refund


@job("slow", every=2)
def follow_payments() -> None:
    if current := gateway():
        following.ask_about_due(Order, orders.FIRST_QUERY, partial(following.follow, current))
        following.ask_about_due(Refund, refunds.SHORTEST_PAUSE, partial(refunds.follow, current))


@job("slow", every=1800)
def fetch_bills() -> None:
    if current := gateway():
        keeping.fetch_missing(current)
