from datetime import timedelta

from defusedxml import ElementTree
from django.db.models import F
from django.utils import timezone

from apps.payments import audit, jobs, orders
from apps.payments.models import Order, Product, Refund
from apps.wallet import audit as ledger_audit
from apps.wallet.balances import balances_of


def order_for(player, method="native"):
    return orders.place(player, Product.objects.get(cards=12).pk, method, "203.0.113.7")


def standing(order):
    """Its status and its player's cards, once the books are seen to balance."""
    assert [*audit.problems(), *ledger_audit.problems()] == []
    order.refresh_from_db()
    return order.status, balances_of(order.player_id).cards


def follow_up():
    """The periodic job's next round, without the wait for it."""
    for model in (Order, Refund):
        model.objects.exclude(ask_at=None).update(ask_at=timezone.now())
    jobs.follow_payments()


def age(order, **by):
    earlier = {name: F(name) - timedelta(**by) for name in ("created_at", "expires_at")}
    Order.objects.filter(pk=order.pk).update(**earlier)


def acknowledged(reply):
    """Whether WeChat would stop repeating a notification. The reply must be in its form either way."""
    if "/v2/" in reply.request["PATH_INFO"]:
        code = ElementTree.fromstring(reply.content).findtext("return_code")
        assert reply.status_code == 200
        assert code in ("SUCCESS", "FAIL")
        return code == "SUCCESS"
    assert reply.status_code != 500
    assert reply.json()["code"] == ("SUCCESS" if reply.status_code == 200 else "FAIL")
    assert reply.json()["message"]
    return reply.status_code == 200
