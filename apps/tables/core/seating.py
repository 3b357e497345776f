"""Sitting down, standing up, and closing the room."""

from apps.common.refusal import Refusal
from apps.tables.core import funding
from apps.tables.core.change import Change
from apps.tables.core.commands import AddBot, Leave, Open, Remove, Sit
from apps.tables.core.events import Closed, Sat, SeatOpened, Stood
from apps.tables.core.state import Closure, Parting, Person, Seat, Table

_BOT_NAMES = ("阿福", "阿喜", "阿旺", "阿顺", "阿乐", "阿宝", "阿吉", "阿康")


def open_room(change: Change, command: Open) -> None:
    funding.reserve_owners_share(change)
    if command.first:
        sit(change, command.first)
    for level in command.bots:
        seat_bot(change, change.table.free_seats[0], level)
    funding.reserve_owners_share(change)


def seats_for_strangers(table: Table) -> list[int]:
    """Where a newcomer to a public table could sit: a free seat first, then a bot's."""
    if not table.public or table.play or table.closed:
        return []
    return table.free_seats + [number for number, seat in table.occupied.items() if not seat.human]


def sit(change: Change, command: Sit) -> None:
    table, person = change.table, command.person
    if table.seat_of(person.id) is not None:
        return
    least = (change.context.terms or table.terms).min_coins
    if command.coins < least:
        raise Refusal("not_enough_coins", f"这个场至少要有 {least} 金币", 402)
    number = _seat_for(table, person.id)
    if table.seats[number]:
        stand(change, number, "removed")
    change.add(Sat(number, Seat(person, command.points, command.coins, ready=table.game.ready_on_sitting)))
    if table.setup.split:
        funding.reserve(change, person.id, [number])
    if person.id == table.setup.owner:
        funding.reserve_owners_share(change)


def _seat_for(table: Table, player: int) -> int:
    mine = [number for number, who in table.held.items() if who.id == player]
    free = [number for number in table.free_seats if number not in table.held]
    if choices := mine or free or seats_for_strangers(table):
        return choices[0]
    if table.held:
        raise Refusal("room_full", "空位给离开的人留着，请房主让出座位")
    raise Refusal("room_full", "房间已经坐满了")


def seat_bot(change: Change, number: int, level: str) -> None:
    table = change.table
    taken = {seat.person.nickname for seat in table.occupied.values()}
    start = table.bots_seated % len(_BOT_NAMES)
    names = (f"机器人{name}" for name in _BOT_NAMES[start:] + _BOT_NAMES[:start])
    bot = Person(-1 - table.bots_seated, next(name for name in names if name not in taken), bot=level)
    change.add(Sat(number, Seat(bot, ready=True)))


def add_bot(change: Change, command: AddBot) -> None:
    _require_host(change, command.player)
    free = change.table.free_seats
    number = next(iter(free), None) if command.seat is None else command.seat
    if number is None or number not in free:
        raise Refusal("seat_taken", "这个座位不是空的")
    seat_bot(change, number, command.level)
    if change.table.setup.split:
        funding.reserve(change, command.player, [number])


def remove(change: Change, command: Remove) -> None:
    _require_host(change, command.player)
    table, number = change.table, command.seat
    if number in table.held:
        change.add(SeatOpened(number))
        return
    if (seat := table.occupied.get(number)) is None or seat.person.id == command.player:
        raise Refusal("nobody_to_remove", "这个座位上没有可以请出的人")
    fled = table.result is not None and table.result.fled == number and not seat.ready
    if table.started and seat.human and seat.online and not fled:
        raise Refusal("still_playing", "牌局开始后，只能请出离线的人或机器人")
    stand(change, number, "removed")


def _require_host(change: Change, player: int) -> None:
    if change.seat_of(player) != change.table.host:
        raise Refusal("not_host", "只有房主可以这样做", 403)
    change.require_between_hands()


def leave(change: Change, command: Leave) -> None:
    table, number = change.table, change.seat_of(command.player)
    change.require_between_hands()
    stand(change, number, "left")
    if command.player == table.setup.owner and not table.started and not change.table.closed:
        close(change, "abandoned")


def stand(change: Change, number: int, reason: Parting) -> None:
    table = change.table
    person = table.at(number).person
    funding.release(
        change,
        (
            seat
            for seat, payer in enumerate(table.payers)
            if payer == person.id or (table.setup.split and seat == number)
        ),
    )
    change.add(
        Stood(number, reason, hold=reason == "left" and table.started and table.setup.kind == "friends")
    )
    if not person.bot and not change.table.humans:
        close(change, "abandoned")


def close(change: Change, reason: Closure) -> None:
    funding.release(change, range(len(change.table.seats)))
    change.add(Closed(reason))
