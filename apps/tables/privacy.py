from django.dispatch import receiver

from apps.accounts.models import Player
from apps.accounts.signals import player_closing
from apps.common.refusal import Refusal
from apps.tables.models import Sitter
from apps.tables.seating import sponsors_a_room
from apps.wallet.balances import balances_of


@receiver(player_closing)
def refuse_while_seated(player: Player, **_: object) -> None:
    if Sitter.objects.filter(pk=player.pk).exists():
        raise Refusal("in_room", "你还在房间里，请打完或退出后再注销。")
    if balances_of(player.pk).reserved or sponsors_a_room(player.pk):
        raise Refusal("in_room", "你出房卡的房间还没散，请等它结束后再注销。")
