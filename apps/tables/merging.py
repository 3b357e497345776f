from apps.accounts.models import Player
from apps.common.refusal import Refusal
from apps.tables.models import Flight, Sitter
from apps.tables.seating import sponsors_a_room
from apps.wallet.balances import balances_of


def refuse_while_in_a_room(source: Player, **_: object) -> None:
    """A seat cannot change accounts mid-match, and reserved cards return to the account that they left."""
    if Sitter.objects.filter(pk=source.pk).exists():
        raise Refusal("in_room", "你还在房间里，请打完或退出后再绑定")
    if balances_of(source.pk).reserved or sponsors_a_room(source.pk):
        raise Refusal("in_room", "你出房卡的房间还没散，请等它结束后再绑定")


def follow_merge(source: Player, target: Player, **_: object) -> None:
    """A flight is not washed off by merging."""
    refuse_while_in_a_room(source)
    if flight := Flight.objects.filter(pk__in=[source.pk, target.pk]).order_by("at").last():
        Flight.objects.update_or_create(player=target, defaults={"at": flight.at})
