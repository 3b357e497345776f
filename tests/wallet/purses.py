"""Players with known balances."""

from uuid import uuid4

from apps.accounts.models import Player
from apps.wallet.ledger import between, post
from apps.wallet.models import Account, Kind, Unit


def player_with(nickname="老张", **amounts):
    """`player_with(coins=500, cards=2)`, with no welcome gift."""
    player = Player.objects.create(nickname=nickname)
    for unit, amount in amounts.items():
        post(Kind.ADJUSTMENT, uuid4().hex, between(Account.ADJUSTMENTS, player.pk, Unit(unit), amount))
    return player
