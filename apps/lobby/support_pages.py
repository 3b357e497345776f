"""How to reach the operator, and the operator's terms. A visitor may open them all."""

from datetime import datetime

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from apps.accounts.access import local_path
from apps.accounts.models import Player
from apps.history.models import MatchTotal, Part
from apps.payments.models import Order
from apps.policy.current import site_details
from apps.policy.terms import current_terms


@require_safe
def support(request: HttpRequest) -> HttpResponse:
    facts, back = "", "/"
    if isinstance(player := request.user, Player):
        about, back = _subject(player, request.GET)
        facts = "\n".join([f"玩家 ID：{player.pk}", *about])
    context = {"contact": site_details().contact, "facts": facts, "back": back}
    return render(request, "lobby/support.html", context)


@require_safe
def terms(request: HttpRequest, part: str, title: str) -> HttpResponse:
    current, back = current_terms(), local_path(request.GET.get("back"))
    context = {"title": title, "terms": current, "text": getattr(current, part), "back": back}
    return render(request, "lobby/terms.html", context)


def _subject(player: Player, query: QueryDict) -> tuple[list[str], str]:
    """What support needs to find the player's own order, hand or match, and the way back to it."""
    texts = (query.get(name, "") for name in ("order", "hand", "match"))
    number, hand_id, room_id = (text if len(text) <= 40 else "" for text in texts)
    if number and Order.objects.filter(player=player, number=number).exists():
        return [f"订单号：{number}"], f"/orders/{number}"
    if hand_id and (part := Part.objects.filter(player=player, hand_id=hand_id).first()):
        return [*_room(part.hand.room_code, part.ended_at), f"牌局号：{hand_id}"], f"/hands/{hand_id}"
    if room_id.isdecimal() and (match := MatchTotal.objects.filter(key=player.pk, room_id=room_id).first()):
        return _room(match.room_code, match.ended_at), f"/matches/{match.room_id}"
    return [], "/me"


def _room(code: str, at: datetime) -> list[str]:
    return [f"房号：{code}", f"日期：{timezone.localtime(at):%Y-%m-%d %H:%M}"]
