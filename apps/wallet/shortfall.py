"""What a player who has too few cards or coins is told."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from apps.accounts.models import Player
from apps.common.refusal import Refusal
from apps.policy.current import policy
from apps.wallet import gifts
from apps.wallet.balances import balances_of
from apps.wallet.models import Unit

_UNITS = {"not_enough_cards": Unit.CARDS, "not_enough_coins": Unit.COINS}


def binding_brings(player_id: int, unit: Unit) -> str:
    """A sentence on what binding WeChat would give this player of a unit; empty if nothing.

    It says "the first time" because we cannot know yet whether their WeChat has been here before.
    """
    if not settings.WECHAT.signs_in or settings.NPPA.on or unit == Unit.POINTS:  # with real names, by those
        return ""
    player, rules = Player.objects.get(pk=player_id), policy()
    if player.is_staff or gifts.recipient(player) is not None:
        return ""
    welcome = rules.welcome_cards if unit == Unit.CARDS else rules.welcome_coins
    if welcome and not gifts.was_welcomed_unbound(player):
        return f"第一次绑定微信，送 {welcome} {'张房卡' if unit == Unit.CARDS else '金币'}。"
    has_relief = unit == Unit.COINS and rules.relief_coins and rules.relief_per_day
    if has_relief and balances_of(player_id).coins < rules.relief_below:
        return "绑定微信后，每天可以领救济金。"
    return ""


@contextmanager
def mentioning_gifts(player_id: int) -> Iterator[None]:
    """Adds that sentence to a refusal for lack of cards or coins, so that every page and program shows it."""
    try:
        yield
    except Refusal as refusal:
        if (unit := _UNITS.get(refusal.code)) and (gift := binding_brings(player_id, unit)):
            message = f"{refusal.message}。{gift}请到“我的”里绑定。"
            raise Refusal(refusal.code, message, refusal.status, details=refusal.details) from None
        raise
