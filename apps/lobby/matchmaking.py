"""Seating strangers at public tables."""

import math

from django.db import transaction

from apps.common.refusal import Refusal
from apps.policy.current import policy
from apps.rooms.models import Room, TableKind
from apps.tables import door
from apps.tables.core.commands import Sit
from apps.tables.core.state import Table
from apps.tables.models import Flight, Head, Sitter
from apps.tables.seating import open_table, require_unseated
from apps.tables.world import now_ms

_TABLES_TRIED = 5


@transaction.atomic
def seat_with_strangers(kind_id: int, player: Sit) -> Table:
    # Locked, so that people who tap at the same moment meet at one table instead of opening one each.
    kind = TableKind.objects.select_for_update(no_key=True).filter(pk=kind_id, enabled=True).first()
    if kind is None:
        raise Refusal("no_such_table", "这个场没有开放", 404)
    if mine := Sitter.objects.filter(pk=player.person.id, room__table_kind=kind).first():
        return door.submit(mine.room_id, player)  # a second tap
    require_unseated(player.person.id)
    _require_no_recent_flight(player.person.id)

    waiting = Head.objects.filter(open=True, vacancies__gt=0, room__table_kind=kind).order_by(
        "vacancies", "pk"
    )
    for room_id in waiting.values_list("pk", flat=True)[:_TABLES_TRIED]:
        try:
            return door.submit(room_id, player)
        except Refusal as refusal:
            if refusal.code not in ("room_full", "room_closed"):  # else it dealt or closed just now
                raise
    return open_table(
        Room(kind=Room.Kind.PUBLIC, game=kind.game, options=kind.options, table_kind=kind), player
    )


def _require_no_recent_flight(player_id: int) -> None:
    if flight := Flight.objects.filter(pk=player_id).first():
        seconds = policy().flee_bar_seconds - (now_ms() - flight.at) / 1000
        if seconds > 0:
            raise Refusal("barred", f"你刚才中途退出过，{math.ceil(seconds / 60)} 分钟后才能再进公共场", 403)
