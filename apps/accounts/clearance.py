"""Whether a player may start something that is not a seat: a room for others, a club, an order."""

from apps.accounts.models import Player
from apps.accounts.signals import clearance_asked


def require(player_id: int) -> None:
    """Raises the Refusal of any app that objects."""
    clearance_asked.send(Player, player_id=player_id)
