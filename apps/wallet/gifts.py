"""What a new player is given, and who may be given anything."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple, cast

from django.conf import settings
from django.db.models import QuerySet
from django.dispatch import Signal, receiver

from apps.accounts.models import FormerWeChat, Player, WeChatUser
from apps.accounts.signals import player_created, wechat_linked
from apps.policy.current import policy
from apps.wallet.ledger import LedgerError, between, post
from apps.wallet.models import Account, Entry, Kind, Transfer, Unit

holder_sought = Signal()  # player_id: a receiver that knows people better than WeChat does returns a Holder


class Holder(NamedTuple):
    """Whoever is behind an account."""

    name: str | None  # under which their welcome and relief are counted; None if they may have neither
    accounts: Sequence[int]
    why_not: str = ""


def holder_of(player: Player) -> Holder:
    """Where there is WeChat sign-in gifts go by the WeChat, so that new nicknames mint nothing."""
    for _, answer in holder_sought.send(Player, player_id=player.pk):
        if answer:
            return cast(Holder, answer)
    if not settings.WECHAT.signs_in:
        return Holder(_own_name(player.pk), [player.pk])
    link = WeChatUser.objects.filter(player=player).first()
    return Holder(f"wechat:{link.digest}" if link else None, [player.pk], "绑定微信后才能领救济金。")


def recipient(player: Player) -> str | None:
    """The name under which a player's welcome and relief are counted, or None if they may have neither."""
    return holder_of(player).name


def given_to(accounts: Sequence[int], kind: Kind) -> QuerySet[Entry]:
    return Entry.objects.filter(player__in=accounts, account=Account.PLAYER, transfer__kind=kind)


def was_welcomed_unbound(player: Player) -> bool:
    """From before there was WeChat sign-in, so that binding brings no second welcome."""
    return Transfer.objects.filter(kind=Kind.WELCOME, key=_own_name(player.pk)).exists()


def _own_name(player_id: int) -> str:
    return f"player:{player_id}"


def _was_welcomed(holder: Holder) -> bool:
    """Under any name, in one of their accounts or in a closed one that had the same WeChat."""
    digests = [link.digest for link in WeChatUser.objects.filter(player__in=holder.accounts)]
    closed = FormerWeChat.objects.filter(digest__in=digests).values_list("pk", flat=True)
    by_name = Transfer.objects.filter(kind=Kind.WELCOME, key=holder.name)
    return by_name.exists() or given_to([*holder.accounts, *closed], Kind.WELCOME).exists()


@receiver([player_created, wechat_linked])
def welcome(player: Player, **_: object) -> None:
    holder = holder_of(player)
    if holder.name is None or _was_welcomed(holder):
        return
    legs = [
        *between(Account.GIFTS, player.pk, Unit.COINS, policy().welcome_coins),
        *between(Account.GIFTS, player.pk, Unit.CARDS, policy().welcome_cards),
    ]
    with suppress(LedgerError):  # another of their accounts was welcomed at this very moment
        post(Kind.WELCOME, holder.name, legs)
