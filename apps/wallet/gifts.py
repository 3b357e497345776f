"""What a new player is given, and who may be given anything."""

import hashlib

from django.conf import settings
from django.dispatch import receiver

from apps.accounts.models import Player, WeChatUser
from apps.accounts.signals import player_created, wechat_linked
from apps.policy.current import policy
from apps.wallet.ledger import between, post
from apps.wallet.models import Account, Kind, Transfer, Unit


def recipient(player: Player) -> str | None:
    """The name under which a player's welcome and relief are counted, or None if they may have neither.

    Where there is WeChat sign-in they go by the WeChat, so that new nicknames mint nothing.
    """
    if not settings.WECHAT.signs_in:
        return _own_name(player)
    openid = WeChatUser.objects.filter(player=player).values_list("openid", flat=True).first()
    return openid and f"wechat:{hashlib.sha256(openid.encode()).hexdigest()[:32]}"


def _own_name(player: Player) -> str:
    return f"player:{player.pk}"


@receiver([player_created, wechat_linked])
def welcome(player: Player, **_: object) -> None:
    if (name := recipient(player)) is None:
        return
    if Transfer.objects.filter(kind=Kind.WELCOME, key__in=[name, _own_name(player)]).exists():
        return
    legs = [
        *between(Account.GIFTS, player.pk, Unit.COINS, policy().welcome_coins),
        *between(Account.GIFTS, player.pk, Unit.CARDS, policy().welcome_cards),
    ]
    post(Kind.WELCOME, name, legs)
