"""What a new player is given, and who may be given anything."""

from django.conf import settings
from django.dispatch import receiver

from apps.accounts.models import FormerWeChat, Player, WeChatUser
from apps.accounts.signals import player_created, wechat_linked
from apps.policy.current import policy
from apps.wallet.ledger import between, post
from apps.wallet.models import Account, Kind, Transfer, Unit


def recipient(player: Player) -> str | None:
    """The name under which a player's welcome and relief are counted, or None if they may have neither.

    Where there is WeChat sign-in they go by the WeChat, so that new nicknames mint nothing.
    """
    if not settings.WECHAT.signs_in:
        return _own_name(player.pk)
    link = WeChatUser.objects.filter(player=player).first()
    return f"wechat:{link.digest}" if link else None


def was_welcomed_unbound(player: Player) -> bool:
    """From before there was WeChat sign-in, so that binding brings no second welcome."""
    return Transfer.objects.filter(kind=Kind.WELCOME, key=_own_name(player.pk)).exists()


def _own_name(player_id: int) -> str:
    return f"player:{player_id}"


def _was_welcomed(player: Player, name: str) -> bool:
    """Also before there was WeChat sign-in, in this account or in one that has been closed."""
    closed = FormerWeChat.objects.filter(digest=name.removeprefix("wechat:")).values_list("pk", flat=True)
    names = [name, *map(_own_name, [player.pk, *closed])]
    return Transfer.objects.filter(kind=Kind.WELCOME, key__in=names).exists()


@receiver([player_created, wechat_linked])
def welcome(player: Player, **_: object) -> None:
    if (name := recipient(player)) is None or _was_welcomed(player, name):
        return
    legs = [
        *between(Account.GIFTS, player.pk, Unit.COINS, policy().welcome_coins),
        *between(Account.GIFTS, player.pk, Unit.CARDS, policy().welcome_cards),
    ]
    post(Kind.WELCOME, name, legs)
