"""How the shop meets this browser."""

import re
from functools import partial

from django.conf import settings
from django.http import HttpRequest

from apps.accounts.wechat.browser import is_wechat
from apps.payments.models import Method
from apps.policy.current import policy


def is_hidden(request: HttpRequest) -> bool:
    return bool(re.search("iPhone|iPad|iPod", _agent(request))) and policy().shop_hidden_on_ios


def method_for(request: HttpRequest) -> Method:
    if is_wechat(request) and settings.WECHAT.signs_in:  # JSAPI needs to know the payer
        return Method.JSAPI
    if is_wechat(request) and not settings.WECHAT.simulated:  # WeChat refuses H5 in its own browser
        return Method.NATIVE
    return Method.H5 if re.search("Mobile|Android|iPhone|iPad|Harmony", _agent(request)) else Method.NATIVE


def context(request: HttpRequest) -> dict[str, object]:
    """For every template, so that no page leads to a hidden shop."""
    return {"shop_hidden": partial(is_hidden, request)}


def _agent(request: HttpRequest) -> str:
    return request.headers.get("User-Agent", "")
