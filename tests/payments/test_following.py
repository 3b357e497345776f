from datetime import timedelta

import pytest
from django.utils import timezone

from apps.payments import jobs
from apps.payments.models import Anomaly, Order
from tests.payments.buying import age, follow_up, order_for, standing
from tests.support.wechat import only


def pause(order):
    order.refresh_from_db()
    return order.ask_at - timezone.now()


def test_our_own_query_finds_a_payment_whose_notification_never_came(wechat, order):
    follow_up()
    assert standing(order) == ("pending", 0)
    wechat.books.pay(order.number)
    follow_up()
    assert standing(order) == ("paid", 12)
    wechat.notify(order.number)
    assert (standing(order), order.ask_at) == (("paid", 12), None)


@only("v3")
def test_the_pauses_grow_unless_the_player_is_waiting(wechat, order, api_for):
    follow_up()
    assert pause(order) <= timedelta(seconds=5)
    age(order, minutes=10)
    follow_up()
    assert timedelta(seconds=60) < pause(order) < timedelta(seconds=150)
    wechat.calls.clear()
    jobs.follow_payments()
    assert wechat.calls == []
    api_for(order.player).get(f"/api/v1/orders/{order.number}")
    assert pause(order) <= timedelta(seconds=5)


def test_an_order_is_closed_at_wechat_too_when_it_expires_and_no_sooner(wechat, order):
    age(order, minutes=13)
    follow_up()
    assert (standing(order), wechat.books.find(order.number).state) == (("pending", 0), "NOTPAY")
    age(order, minutes=3)
    follow_up()
    assert (standing(order), wechat.books.find(order.number).state) == (("closed", 0), "CLOSED")
    assert order.ask_at is None


def test_a_payment_between_our_last_query_and_our_closing_is_found(wechat, order):
    age(order, minutes=16)
    wechat.on_call = lambda path: "close" in path and wechat.books.pay(order.number)
    follow_up()
    follow_up()
    assert standing(order) == ("paid", 12)


def test_an_order_that_expires_while_wechat_is_down_is_asked_about_until_it_answers(wechat, order):
    wechat.books.pay(order.number)
    wechat.faults.down = True
    age(order, days=3)
    follow_up()
    assert standing(order) == ("closed", 0)
    wechat.faults.down = False
    follow_up()
    assert standing(order) == ("paid", 12)


def test_a_forged_answer_to_our_query_credits_nothing(wechat, order):
    wechat.books.pay(order.number)
    wechat.faults.forge_replies = True
    follow_up()
    assert standing(order) == ("pending", 0)


def test_an_order_that_never_reached_wechat_closes_and_holds_up_no_other(wechat, order):
    Order.objects.filter(pk=order.pk).update(number="PZ000000")  # as after a crash before the call
    other = order_for(order.player)
    wechat.books.pay(other.number)
    age(order, minutes=16)
    follow_up()
    assert (standing(order), standing(other), order.ask_at) == (("closed", 12), ("paid", 12), None)


@pytest.mark.parametrize(
    ("changes", "kind"), [({"fen": 1}, "amount"), ({"state": "REFUND"}, "refunded_elsewhere")]
)
def test_what_a_query_cannot_settle_goes_to_the_operator(wechat, order, changes, kind):
    trade = wechat.books.pay(order.number)
    for name, value in changes.items():
        setattr(trade, name, value)
    wechat.books.save(trade)
    age(order, minutes=16)
    follow_up()
    assert (standing(order), order.ask_at, Anomaly.objects.get().kind) == (("closed", 0), None, kind)
