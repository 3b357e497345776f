"""A ban suspends a player's sign-ins without ending them: a guest has no other way back in."""

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.base import SessionBase
from django.db import transaction
from django.utils import timezone

from apps.accounts import credentials
from apps.accounts.models import Player
from apps.accounts.signals import player_cut_off
from apps.common.refusal import Refusal

_FIELDS = ["is_active", "banned_at", "ban_reason"]


@transaction.atomic
def ban(player: Player, reason: str) -> None:
    player.is_active, player.banned_at, player.ban_reason = False, timezone.now(), reason[:200]
    player.save(update_fields=_FIELDS)
    player_cut_off.send(Player, player=player, reason="你的账号已被封禁")
    credentials.close_sockets(player)


def unban(player: Player) -> None:
    player.refresh_from_db(fields=["closed_at", "merged_into"])
    if player.banned_at:  # an account that is closed for another reason stays closed
        player.is_active = not (player.closed_at or player.merged_into_id)
        player.banned_at, player.ban_reason = None, ""
        player.save(update_fields=_FIELDS)


def refuse_if_banned(player: Player) -> None:
    if player.banned_at:
        raise Refusal("banned", f"账号（ID {player.pk}）已被封禁，如有疑问请联系客服。", 403)


def refuse_banned_session(session: SessionBase) -> None:
    """Django takes a banned player for a visitor. Tell them why they cannot get in."""
    if SESSION_KEY in session and (player := Player.objects.filter(pk=session[SESSION_KEY]).first()):
        refuse_if_banned(player)
