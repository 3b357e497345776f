"""What a guest takes along to their WeChat account: the cards that they bought, and nothing given or won."""

from django.db.models import Sum
from django.dispatch import receiver

from apps.accounts.models import Player
from apps.accounts.signals import players_merging
from apps.wallet.balances import lock_wallets
from apps.wallet.ledger import Leg, post
from apps.wallet.models import Account, Entry, Kind, Unit

_BOUGHT = [Kind.PURCHASE, Kind.REFUND, Kind.REFUND_FAILED, Kind.MERGE]


@receiver(players_merging)
def move_bought_cards(source: Player, target: Player, **_: object) -> None:
    """Gifts count as spent first, so the player keeps as much as they paid for."""
    held = lock_wallets([source.pk, target.pk])[source.pk]["cards"]
    entries = Entry.objects.filter(player=source, account=Account.PLAYER, unit=Unit.CARDS)
    bought = entries.filter(transfer__kind__in=_BOUGHT).aggregate(cards=Sum("amount", default=0))["cards"]
    cards = min(held, bought)
    legs = [
        Leg(Account.PLAYER, Unit.CARDS, -cards, source.pk),
        Leg(Account.PLAYER, Unit.CARDS, cards, target.pk),
    ]
    post(Kind.MERGE, str(source.pk), legs)
