"""Rooms that a player opens: for friends, or to practise against bots."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction

from apps.common.limits import Limit
from apps.common.refusal import Refusal
from apps.policy.current import policy
from apps.rooms.models import Room
from apps.rules.catalog import GAMES
from apps.rules.options import InvalidOption, Value, complete
from apps.tables import door, log
from apps.tables.core.commands import Sit
from apps.tables.core.state import Table
from apps.tables.seating import open_table, require_unseated, room_code_of

PRACTICE_HANDS = 4

_OPENINGS = Limit("rooms opened", 600, 3600, "开房太频繁了")


def create_room(host: Sit, game: str, hands: int, options: Mapping[str, Any], payer: str, pace: str) -> Table:
    room = Room(kind=Room.Kind.FRIENDS, game=game, hands=hands, payer=payer, pace=pace)
    room.options = _house_rules(game, options)
    return _open(room, host)


def start_practice(player: Sit, game: str, level: str, options: Mapping[str, Any]) -> Table:
    room = Room(kind=Room.Kind.PRACTICE, game=game, hands=PRACTICE_HANDS, options=_house_rules(game, options))
    return _open(room, player, bots=[level] * (GAMES[game].seats - 1))


def _house_rules(game: str, options: Mapping[str, Any]) -> dict[str, Value]:
    try:
        return complete(GAMES[game].options, options)
    except InvalidOption as error:
        raise Refusal("bad_option", error.message, 400) from None


def _open(room: Room, owner: Sit, bots: Sequence[str] = ()) -> Table:
    require_unseated(owner.person.id)
    _OPENINGS.spend(owner.person.id)
    room.owner_id = owner.person.id
    room.cards_per_block = policy().room_cards_per_seat if room.kind == Room.Kind.FRIENDS else 0
    return open_table(room, owner, bots)


def join(room: Room, guest: Sit) -> Table:
    """Joining one's own room again changes nothing."""
    if room_code_of(guest.person.id) != room.code:
        if room.kind == Room.Kind.PUBLIC:
            raise Refusal("public_table", "公共场不能用房号加入，请从大厅进入", 403)
        require_unseated(guest.person.id)
    return door.submit(room.pk, guest)


@transaction.atomic
def play_again(room: Room, player: Sit) -> Table:
    """The same people and rules: the first to ask opens the new room and owns it, and the others join it."""
    room = Room.objects.select_for_update(no_key=True).get(pk=room.pk)
    table = log.load(room.pk)
    if table.public or table.seat_of(player.person.id) is None:
        raise Refusal("not_seated", "你不在这个房间里", 403)
    if not table.closed:
        raise Refusal("match_in_play", "这一场还没打完")
    if room.rematch and room.rematch.closed_at is None:
        return join(room.rematch, player)
    room.rematch = Room(
        kind=room.kind,
        game=room.game,
        hands=room.hands,
        options=room.options,
        payer=room.payer,
        pace=room.pace,
    )
    opened = _open(
        room.rematch, player, [seat.person.bot for seat in table.occupied.values() if seat.person.bot]
    )
    room.save(update_fields=["rematch"])
    return opened
