"""When two accounts become one, so do their histories."""

from typing import Any

from apps.accounts.models import Player
from apps.history import totals
from apps.history.models import MatchTotal, Part, RankingTotal, RoleTotal


def move_history(source: Player, target: Player, **_: Any) -> None:
    Part.objects.filter(player=source).update(player=target, key=target.pk)

    matches = MatchTotal.objects.filter(key=source.pk)
    both_played = MatchTotal.objects.filter(key=target.pk, room_id__in=matches.values("room_id"))
    last_played = dict(both_played.values_list("room_id", "ended_at"))
    moved: list[totals.Total] = []
    for match in matches:
        match.key, match.ended_at = (
            target.pk,
            max(match.ended_at, last_played.get(match.room_id, match.ended_at)),
        )
        moved.append(match)
    matches.delete()

    for kind in (RoleTotal, RankingTotal):
        rows = kind.objects.filter(player=source)
        for total in rows:
            total.player_id = target.pk
            moved.append(total)
        rows.delete()
    totals.add(moved)
