"""What a new player is given, and who may be given anything."""

from django.dispatch import receiver

from apps.accounts.models import Player
from apps.accounts.signals import player_created
from apps.policy.current import policy
from apps.wallet.ledger import between, post
from apps.wallet.models import Account, Kind, Unit


def recipient(player: Player) -> str | None:
    """The name under which a player's welcome and relief are counted, or None if they may have neither."""
    return f"player:{player.pk}"


@receiver(player_created)
def welcome(player: Player, **_: object) -> None:
    if (name := recipient(player)) is None:
        return
    legs = [
        *between(Account.GIFTS, player.pk, Unit.COINS, policy().welcome_coins),
        *between(Account.GIFTS, player.pk, Unit.CARDS, policy().welcome_cards),
    ]
    post(Kind.WELCOME, name, legs)
