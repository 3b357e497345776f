"""An operator's word in place of the service's, for somebody who has no mainland identity card."""

import secrets

from django.db import transaction
from django.utils import timezone

from apps.accounts import merging
from apps.accounts.models import Player
from apps.common.refusal import Refusal
from apps.common.trail import record_change
from apps.identity import gates, standing
from apps.identity.models import Identity
from apps.identity.standing import Standing


@transaction.atomic
def approve(operator: Player, player: Player, reason: str, same_as: int | None = None) -> None:
    """`same_as` is another account of this person, with which they then share gifts and no public table."""
    player = merging.hold(player.pk)
    before = standing.of_player(player.pk)
    if before == Standing.VERIFIED:
        return
    if before == Standing.MINOR or not player.is_active:
        raise Refusal("cannot_approve", "未满 18 周岁的玩家和已经停用的账号，不能人工通过。")
    person = _person_of(same_as) if same_as else secrets.token_hex(16)
    Identity(player=player, outcome=Identity.Outcome.PASSED, at=timezone.now(), person=person).save()
    gates.follow_standing(player)
    after = {"实名认证": Standing.VERIFIED.label} | ({"同一人的账号": str(same_as)} if same_as else {})
    record_change(operator, "人工通过实名认证", player, {"实名认证": before.label}, after, reason)


@transaction.atomic
def revoke(operator: Player, player: Player, reason: str) -> None:
    """The player may then be checked afresh."""
    player = merging.hold(player.pk)
    if (before := standing.of_player(player.pk)) == Standing.NONE:
        return
    Identity.objects.filter(pk=player.pk).delete()
    gates.follow_standing(player)
    after = {"实名认证": Standing.NONE.label}
    record_change(operator, "撤销实名认证", player, {"实名认证": before.label}, after, reason)


def _person_of(player_id: int) -> str:
    other = standing.identity_of(player_id)
    if other is None or standing.of(other) != Standing.VERIFIED:
        raise Refusal("cannot_approve", f"账号 {player_id} 没有通过实名认证，请核对 ID。")
    return other.person
