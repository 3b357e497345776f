"""提示 in a practice game: what the strong bot would do in my seat."""

from typing import Any

from apps.common.limits import Limit
from apps.common.refusal import Refusal
from apps.rooms.models import Room
from apps.rules.records import write_record
from apps.tables import log
from apps.tables.jobs import THINKING_SECONDS, think

_ASKING = Limit("advice", 120, 60, "提示用得太快了")


def advise(room: Room, player_id: int) -> dict[str, Any]:
    table = log.load(room.pk)
    seat, play = table.seat_of(player_id), table.play
    if seat is None or room.kind != Room.Kind.PRACTICE:
        raise Refusal("practice_only", "只有自己的练习局才有高手提示", 403)
    if play is None or play.hand.turn != seat:
        raise Refusal("not_your_turn", "还没轮到你")
    _ASKING.spend(player_id)
    record = write_record(play.hand.deal, play.hand.moves)
    thought = think.here(record, "strong")
    try:
        action = thought.result(THINKING_SECONDS)
    except TimeoutError:
        thought.cancel()
        action = think(record, "normal")
    return {"hand_id": play.id, "step": len(play.hand.moves), "action": action}
