"""A ban suspends a player's sign-ins without ending them: a guest has no other way back in."""

from datetime import datetime

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.base import SessionBase
from django.db import transaction
from django.utils import timezone

from apps.accounts import credentials
from apps.accounts.models import Player
from apps.accounts.signals import player_cut_off
from apps.common.refusal import Refusal
from apps.policy.current import site_details

_FIELDS = ["is_active", "banned_at", "banned_until", "ban_reason"]


@transaction.atomic
def ban(player: Player, reason: str, until: datetime | None = None) -> None:
    player.banned_until = until
    player.is_active, player.banned_at, player.ban_reason = False, timezone.now(), reason[:200]
    player.save(update_fields=_FIELDS)
    player_cut_off.send(Player, player=player, reason="你的账号已被封禁")
    credentials.close_sockets(player)


def unban(player: Player) -> None:
    player.refresh_from_db(fields=["closed_at", "merged_into"])
    if player.banned_at:  # an account that is closed for another reason stays closed
        player.is_active = not (player.closed_at or player.merged_into_id)
        player.banned_at, player.banned_until, player.ban_reason = None, None, ""
        player.save(update_fields=_FIELDS)


def lift_the_served() -> None:
    served = Player.objects.filter(banned_until__lte=timezone.now())
    for player_id in served.values_list("pk", flat=True):
        with transaction.atomic():
            if player := served.select_for_update(no_key=True).filter(pk=player_id).first():
                unban(player)


def refuse_if_banned(player: Player) -> None:
    if not player.banned_at:
        return
    end = player.banned_until and timezone.localtime(player.banned_until)
    until = f"{end.year}年{end.month}月{end.day}日 {end:%H:%M} 自动解封。" if end else ""
    contact = " ".join(site_details().contact.split())
    support = f"如有疑问请联系客服{'：' + contact if contact else '。'}"
    raise Refusal("banned", f"账号（ID {player.pk}）已被封禁。{until}{support}", 403)


def refuse_banned_session(session: SessionBase) -> None:
    """Django takes a banned player for a visitor. Tell them why they cannot get in."""
    if SESSION_KEY in session and (player := Player.objects.filter(pk=session[SESSION_KEY]).first()):
        refuse_if_banned(player)
