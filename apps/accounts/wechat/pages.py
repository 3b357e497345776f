"""To WeChat's consent page and back."""

import logging
import secrets
import time
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_safe

from apps.accounts import bans
from apps.accounts.access import local_path
from apps.accounts.models import Player
from apps.accounts.wechat import client, linking
from apps.accounts.wechat.browser import OPENID, site_address
from apps.common.addresses import client_address
from apps.common.limits import Limit, TooMany
from apps.common.outbound import CallFailed
from apps.common.refusal import Refusal

logger = logging.getLogger(__name__)

STARTS = Limit("wechat:starts", 600, 3600, "这个网络登录微信太频繁了")
_USES_OF_A_STATE = Limit("wechat:state", 1, 2 * 3600)
_STATE_SECONDS = 3600
_TRIPS = "wechat_trips"  # in the session, by state: the latest few, for a player with several tabs


@require_GET
def start(request: HttpRequest, scope: str) -> HttpResponse:
    if not settings.WECHAT.signs_in:
        raise Http404
    bans.refuse_banned_session(request.session)
    STARTS.spend(client_address(request))
    state = secrets.token_hex(16)
    trip = {
        "scope": scope,
        "next": local_path(request.GET.get("next")),
        "until": time.time() + _STATE_SECONDS,
    }
    request.session[_TRIPS] = dict([*request.session.get(_TRIPS, {}).items(), (state, trip)][-5:])
    return redirect(client.consent_address(f"{site_address(request)}/wechat/callback", scope, state))


@require_GET
def callback(request: HttpRequest) -> HttpResponse:
    """Back, a reload and somebody else's link sign nobody in, and are no error either."""
    state, code = request.GET.get("state", ""), request.GET.get("code", "")
    trips = request.session.get(_TRIPS, {})
    if state not in trips or not settings.WECHAT.signs_in:
        return redirect("/")
    trip = trips[state]
    if not _is_first_use(state, trip):
        return redirect(trip["next"])
    try:
        _arrive(request, code, trip["scope"])
    except Refusal as refusal:
        context = {"refusal": refusal, "next": trip["next"], "signing_in": trip["scope"] == client.PROFILE}
        return render(request, "accounts/wechat_refused.html", context)
    request.session[_TRIPS] = trips  # a change of account empties the session
    return redirect(trip["next"])


@require_safe
def domain_verification(request: HttpRequest, token: str) -> HttpResponse:
    if token != settings.WECHAT.verify_token:
        raise Http404
    return HttpResponse(token, "text/plain")


def _is_first_use(state: str, trip: dict[str, Any]) -> bool:
    """Counted outside the session, because two requests at once each get their own copy of that."""
    try:
        _USES_OF_A_STATE.spend(state)
    except TooMany:
        return False
    return bool(time.time() < trip["until"])


def _arrive(request: HttpRequest, code: str, scope: str) -> None:
    bans.refuse_banned_session(request.session)
    if not code:
        raise Refusal("wechat_again", "你没有同意微信的授权。")
    try:
        profile = client.fetch_profile(code, scope)
    except CallFailed as failure:
        logger.warning("WeChat did not confirm a sign-in: %s", failure)
        raise Refusal("wechat_again", "微信暂时没有回应，请再试一次。") from None
    if profile is None:
        raise Refusal(
            "wechat_again", "微信现在只是在预览这一页。请点屏幕下方的“使用完整服务”，或者再试一次。"
        )
    if scope == client.PROFILE:
        current = request.user if isinstance(request.user, Player) else None
        auth.login(request, linking.account_for(profile, current))
    request.session[OPENID] = profile.openid
