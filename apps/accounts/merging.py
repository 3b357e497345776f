"""A guest who turns out to have an account already is merged into it."""

from django.db import transaction

from apps.accounts import credentials
from apps.accounts.models import Player, WeChatUser
from apps.accounts.signals import players_merging
from apps.common.refusal import Refusal


def is_guest(player: Player) -> bool:
    """Nothing but a cookie leads back to this account."""
    return not player.username and not WeChatUser.objects.filter(player=player).exists()


def hold(player_id: int) -> Player:
    """The player as they now stand, who cannot be merged until the caller's transaction ends."""
    return Player.objects.select_for_update(no_key=True).get(pk=player_id)


@transaction.atomic
def merge(source: Player, target: Player) -> None:
    """Each app moves what is its own, and `source` is closed for good. Any of them may refuse."""
    held = {player_id: hold(player_id) for player_id in sorted({source.pk, target.pk})}
    source, target = held[source.pk], held[target.pk]
    if source.merged_into_id == target.pk:
        return
    if source == target or not (source.is_active and target.is_active and is_guest(source)):
        raise Refusal("cannot_merge", "这两个账号不能合并，如有疑问请联系客服。")
    players_merging.send(Player, source=source, target=target)
    source.is_active, source.merged_into = False, target
    source.save(update_fields=["is_active", "merged_into"])
    credentials.close_sockets(source)
