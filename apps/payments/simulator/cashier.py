"""Where a player pays the simulator, and chooses what becomes of the notification."""

import logging
import threading
from contextlib import suppress
from dataclasses import dataclass

import requests
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.template.loader import render_to_string
from django.utils.http import url_has_allowed_host_and_scheme

from apps.payments.simulator import pay_v2, pay_v3
from apps.payments.simulator.trades import Rejected, Trade, now
from apps.payments.simulator.world import Notification, World

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    label: str
    copies: int = 1
    delay: float = 0
    forged: bool = False  # and then nothing is paid


OUTCOMES = {
    "pay": Outcome("确认支付（模拟）"),
    "repeat": Outcome("支付，通知同时发五遍", copies=5),
    "delay": Outcome("支付，通知迟到半分钟", delay=30),
    "drop": Outcome("支付，通知丢失", copies=0),
    "forge": Outcome("不支付，伪造一条通知", forged=True),
}


def page(world: World, request: HttpRequest) -> HttpResponse:
    try:
        trade = world.books.find(request.GET.get("order", ""))
    except Rejected:
        raise Http404 from None
    back = request.GET.get("redirect_url", "")
    if not url_has_allowed_host_and_scheme(back, request.get_host()):
        back = ""
    if outcome := OUTCOMES.get(request.POST.get("outcome", "")):
        with suppress(Rejected):  # paid or closed already, as the page will say
            trade = settle(world, trade.number, outcome)
        if back:
            return HttpResponseRedirect(back)
    context = {
        "trade": trade,
        "yuan": f"{trade.fen / 100:.2f}",
        "payable": trade.state == "NOTPAY" and trade.expires_at > now(),
        "outcomes": OUTCOMES,
        "back": back,
    }
    return HttpResponse(render_to_string("payments/simulator/cashier.html", context))


def bridge(world: World, request: HttpRequest) -> HttpResponse:
    """What `WeixinJSBridge.invoke("getBrandWCPayRequest", …)` does in WeChat's own browser."""
    parameters = {name: request.POST.get(name, "") for name in request.POST}
    result = "fail"
    with suppress(Rejected, KeyError):
        trade = world.books.find(parameters["package"].removeprefix("prepay_id=wx"))
        if (pay_v2 if trade.api == "v2" else pay_v3).opens_cashier(world, parameters):
            settle(world, trade.number, OUTCOMES["pay"])
            result = "ok"
    return JsonResponse({"err_msg": f"get_brand_wcpay_request:{result}"})


def settle(world: World, number: str, outcome: Outcome) -> Trade:
    trade = world.books.find(number) if outcome.forged else world.books.pay(number)
    for _ in range(outcome.copies):
        notify = pay_v2.notification if trade.api == "v2" else pay_v3.notification
        timer = threading.Timer(outcome.delay, _send, [notify(world, trade, {}, forged=outcome.forged)])
        timer.daemon = True
        timer.start()
    return trade


def _send(notification: Notification) -> None:
    try:
        requests.post(notification.url, notification.body, headers=notification.headers, timeout=5)
    except requests.RequestException as error:
        logger.info("The simulator's notification was not answered: %s", type(error).__name__)
