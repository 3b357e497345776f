from django.db.models import F
from django.dispatch import receiver

from apps.accounts import closing
from apps.accounts.exporting import Files
from apps.accounts.models import Player
from apps.accounts.signals import player_closing, player_exporting
from apps.history import seals
from apps.history.models import MatchTotal, Part, Share


@receiver(player_exporting)
def export_hands(player: Player, **_: object) -> Files:
    mine = ("hand_id", "ended_at", "game", "seat", "nickname", "role", "score", "fled")
    coins = ("coins", "tax", "fee", "capped")
    shared = {name: F(f"hand__{name}") for name in ("room_code", "room_kind", "ending", "record")}
    parts = Part.objects.filter(player=player).order_by("ended_at", "id")
    sealed = seals.sealed_among(parts.values_list("room_id", flat=True))
    lines = parts.values("room_id", *mine, *coins, **shared).iterator(chunk_size=200)
    return {"hands": (line | {"record": None} if line.pop("room_id") in sealed else line for line in lines)}


@receiver(player_closing)
def forget_name(player: Player, **_: object) -> None:
    """The hands stay, for they are the other players' too."""
    Part.objects.filter(player=player).update(nickname=closing.NICKNAME)
    MatchTotal.objects.filter(key=player.pk).update(nickname=closing.NICKNAME)
    Share.objects.filter(part__player=player).delete()
