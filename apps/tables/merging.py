from apps.accounts.models import Player
from apps.common.refusal import Refusal
from apps.tables.models import Flight, Sitter


def follow_merge(source: Player, target: Player, **_: object) -> None:
    """A seat cannot change accounts mid-match, and a flight is not washed off by merging."""
    if Sitter.objects.filter(pk=source.pk).exists():
        raise Refusal("in_room", "你还在房间里，请打完或退出后再绑定")
    if flight := Flight.objects.filter(pk__in=[source.pk, target.pk]).order_by("at").last():
        Flight.objects.update_or_create(player=target, defaults={"at": flight.at})
