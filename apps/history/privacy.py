from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.db.models import F
from django.dispatch import receiver

from apps.accounts import closing
from apps.accounts.exporting import Files
from apps.accounts.models import Player
from apps.accounts.signals import player_closing, player_exporting
from apps.history import seals
from apps.history.models import MatchTotal, Part, Share

_BATCH = 200


@receiver(player_exporting)
def export_hands(player: Player, **_: object) -> Files:
    mine = ("hand_id", "ended_at", "game", "seat", "nickname", "role", "score", "fled")
    coins = ("coins", "tax", "fee", "capped")
    shared = {name: F(f"hand__{name}") for name in ("room_code", "room_kind", "ending", "record")}
    parts = Part.objects.filter(player=player).order_by("ended_at", "id")
    return {"hands": _unsealed(parts.values("room_id", *mine, *coins, **shared).iterator(chunk_size=_BATCH))}


def _unsealed(lines: Iterator[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """The seals are sought after the hands are read, so that one which ends meanwhile is not missed."""
    while batch := list(islice(lines, _BATCH)):
        sealed = seals.sealed_among([line["room_id"] for line in batch])
        for line in batch:
            if line.pop("room_id") in sealed:
                line["record"] = None
            yield line


@receiver(player_closing)
def forget_name(player: Player, **_: object) -> None:
    """The hands stay, for they are the other players' too."""
    Part.objects.filter(player=player).update(nickname=closing.NICKNAME)
    MatchTotal.objects.filter(key=player.pk).update(nickname=closing.NICKNAME)
    Share.objects.filter(part__player=player).delete()
