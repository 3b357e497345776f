"""Finding a room by its code, at a rate that makes guessing useless."""

from apps.common.limits import Limit
from apps.common.refusal import Refusal
from apps.rooms.codes import room_with_code
from apps.rooms.models import Room
from apps.tables.seating import room_code_of

# Only misses count, so a tea house behind one address can join all evening.
_BY_PLAYER = Limit("room code misses by player", 15, 600, "房号输错太多次了")
_BY_ADDRESS = Limit("room code misses by address", 100, 600, "房号输错太多次了")


def find_room(code: str, player_id: int | None, address: str) -> Room | None:
    if player_id and room_code_of(player_id) == code:  # nothing keeps a player from their own table
        return room_with_code(code)
    limits = [*([(_BY_PLAYER, player_id)] if player_id else []), (_BY_ADDRESS, address)]
    for limit, key in limits:
        limit.check(key)
    room = room_with_code(code)
    if room is None:
        for limit, key in limits:
            limit.spend(key)
    return room


def require_room(code: str, player_id: int, address: str) -> Room:
    if (room := find_room(code, player_id, address)) is None:
        raise Refusal("no_such_room", "没有这个房间，请核对房号", 404)
    return room
