"""What a hand does to the ledger."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import lru_cache

from django.db.models import Sum
from django.utils import timezone

from apps.wallet.ledger import LedgerError, Leg, Origin, post
from apps.wallet.models import Account, Entry, Kind, Unit

_SETTLED_AFTER = timedelta(minutes=5)


def pay_hand(
    origin: Origin, points: Mapping[int, int], coins: Mapping[int, int], bots: int, tax: int
) -> None:
    """Post each player's net change, the bots' net coins and the tax, once for the hand.

    What keeps a unit from summing to zero (a bot's points, a penalty, rounding) is the house's.
    """
    remainder = -(sum(coins.values()) + bots + tax)
    if not origin.hand_id or tax < 0 or remainder < 0:
        raise LedgerError(f"hand {origin.hand_id!r} cannot pay {coins}, {bots} to bots and {tax} in tax")
    legs = [
        *(Leg(Account.PLAYER, Unit.POINTS, amount, player_id) for player_id, amount in points.items()),
        Leg(Account.REMAINDER, Unit.POINTS, -sum(points.values())),
        *(Leg(Account.PLAYER, Unit.COINS, amount, player_id) for player_id, amount in coins.items()),
        Leg(Account.BOTS, Unit.COINS, bots),
        Leg(Account.TAX, Unit.COINS, tax),
        Leg(Account.REMAINDER, Unit.COINS, remainder),
    ]
    post(Kind.HAND, origin.hand_id, legs, origin)


def bot_loss_today() -> int:
    """The coins that the bots have lost since midnight in Beijing, less those they have won.

    Entries a few minutes old are all committed and cannot change, so only the newest are summed each time.
    """
    now = timezone.localtime()
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    settled = max(midnight, now - (now - midnight) % _SETTLED_AFTER - _SETTLED_AFTER)
    return max(0, -_settled_bots_net(midnight, settled) - _bots_net(created_at__gte=settled))


@lru_cache(maxsize=1)
def _settled_bots_net(start: datetime, end: datetime) -> int:
    return _bots_net(created_at__gte=start, created_at__lt=end)


def _bots_net(**period: datetime) -> int:
    entries = Entry.objects.filter(player=None, account=Account.BOTS, unit=Unit.COINS, **period)
    return int(entries.aggregate(net=Sum("amount", default=0))["net"])
