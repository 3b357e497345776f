"""Where a player is signed in, by browser or by token, and ending those sign-ins."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.contrib.auth.signals import user_logged_in
from django.contrib.sessions.models import Session
from django.db import transaction
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils import timezone

from apps.accounts import credentials
from apps.accounts.models import Browser, Player, Revocation
from apps.accounts.signals import player_cut_off
from apps.common.refusal import Refusal

OPERATOR_SESSION_SECONDS = 12 * 3600  # it can move money, and has a password to come back with

_SYSTEMS = {"iPhone": "iPhone", "iPad": "iPad", "Android": "安卓", "Windows": "Windows", "Macintosh": "Mac"}


@dataclass(frozen=True)
class SignIn:
    id: str  # its credential
    device: str
    since: datetime
    current: bool


@receiver(user_logged_in)
def note_browser(request: HttpRequest, user: Player, **_: object) -> None:
    if user.is_staff:
        request.session.set_expiry(OPERATOR_SESSION_SECONDS)
    if request.session.session_key is None:
        request.session.save()
    device = _device(request.headers.get("User-Agent", ""))
    browser = Browser(pk=request.session.session_key, player=user, device=device)
    Browser.objects.bulk_create([browser], ignore_conflicts=True)


def all_of(player: Player, current: Collection[str] = ()) -> list[SignIn]:
    """The latest first. `current` has the credentials of the request that asks."""
    browsers = player.browsers.filter(session__expire_date__gt=timezone.now())
    found = [(credentials.credential_of(each.pk), each.device, each.created_at) for each in browsers]
    found += [(token.credential, "程序（访问令牌）", token.created_at) for token in player.tokens.all()]
    sign_ins = [SignIn(name, device, since, name in current) for name, device, since in found]
    return sorted(sign_ins, key=lambda sign_in: sign_in.since, reverse=True)


def end(player: Player, credential: str) -> None:
    if not _end(player, {credential}):
        raise Refusal("no_such_sign_in", "这个登录已经退出了。", 404)


@transaction.atomic
def force_out(player: Player) -> int:
    """`end_all` against the player's will, so that it must cost them nothing at a table."""
    player_cut_off.send(Player, player=player, reason="客服让你的账号退出了登录")
    return end_all(player)


def end_all(player: Player, keep: Collection[str] = ()) -> int:
    """How many there were."""
    return _end(player, {sign_in.id for sign_in in all_of(player)} - set(keep))


@transaction.atomic
def _end(player: Player, ending: set[str]) -> int:
    sessions = {credentials.credential_of(key): key for key in player.browsers.values_list("pk", flat=True)}
    tokens = {token.credential: token.pk for token in player.tokens.all()}
    Session.objects.filter(pk__in=[sessions[name] for name in ending & sessions.keys()]).delete()
    player.tokens.filter(pk__in=[tokens[name] for name in ending & tokens.keys()]).delete()
    ended = ending & {*sessions, *tokens}
    Revocation.objects.bulk_create(Revocation(credential=name) for name in ended)
    return len(ended)


def _device(user_agent: str) -> str:
    system = next((name for mark, name in _SYSTEMS.items() if mark in user_agent), "")
    return f"{system} {'微信' if 'MicroMessenger' in user_agent else '浏览器'}".strip()
