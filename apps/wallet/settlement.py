"""What a hand does to the ledger."""

from collections.abc import Mapping
from datetime import datetime, time

from django.db.models import Sum
from django.utils import timezone

from apps.wallet.ledger import LedgerError, Leg, Origin, post
from apps.wallet.models import Account, Entry, Kind, Unit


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
    """The coins that the bots have lost since midnight in Beijing, less those they have won."""
    midnight = timezone.make_aware(datetime.combine(timezone.localdate(), time.min))
    today = Entry.objects.filter(player=None, account=Account.BOTS, unit=Unit.COINS, created_at__gte=midnight)
    net: int = today.aggregate(net=Sum("amount", default=0))["net"]
    return max(0, -net)
