"""An operator's correction: a new entry, with its reason in the audit trail."""

from django.db import transaction

from apps.accounts import merging
from apps.accounts.models import Player
from apps.common.refusal import Refusal
from apps.common.trail import record_change
from apps.wallet.balances import balances_of
from apps.wallet.ledger import between, post
from apps.wallet.models import Account, Kind, Unit


@transaction.atomic
def adjust(key: str, operator: Player, player: Player, unit: Unit, amount: int, reason: str) -> bool:
    """Grant, or take if `amount` is negative. False if this key has already done it."""
    player = merging.hold(player.pk)
    if amount > 0 and player.merged_into_id:
        raise Refusal("account_gone", f"这个账号已经并入玩家 {player.merged_into_id}，请发给那个账号。")
    if amount > 0 and player.closed_at:
        raise Refusal("account_gone", "这个账号已经注销，发了也用不了。")
    if not post(Kind.ADJUSTMENT, key, between(Account.ADJUSTMENTS, player.pk, unit, amount), note=reason):
        return False
    after = getattr(balances_of(player.pk), unit)
    action = f"{'发放' if amount > 0 else '扣除'}{unit.label}"
    record_change(operator, action, player, {unit.label: after - amount}, {unit.label: after}, reason)
    return True
