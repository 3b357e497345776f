from django.db.models import F
from django.dispatch import receiver

from apps.accounts.exporting import Files
from apps.accounts.models import Player
from apps.accounts.signals import player_exporting
from apps.daily.models import Result


@receiver(player_exporting)
def export_results(player: Player, **_: object) -> Files:
    """A closed account's results stay, for the others' percentages rest on them. No ranking lists it."""
    results = Result.objects.filter(entry__player=player).order_by("ended_at", "id")
    board = {"day": F("board__round__day"), "game": F("board__round__game"), "deal": F("board__number")}
    return {"daily": results.values("score", "hand_id", "ended_at", **board).iterator()}
