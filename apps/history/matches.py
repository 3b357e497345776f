"""A match is one room's hands."""

from apps.history.models import MatchTotal


def last_match(player_id: int) -> MatchTotal | None:
    """The player's own line in the room where they last finished a hand."""
    return MatchTotal.objects.filter(key=player_id).order_by("-ended_at", "-id").first()
