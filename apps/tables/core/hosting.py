"""What a host can do, and who does it while the host is away."""

from apps.common.refusal import Refusal
from apps.tables.core import endings, seating, waiting
from apps.tables.core.change import Change
from apps.tables.core.commands import AddBot, Dissolve, Manage, Readmit, Remove
from apps.tables.core.events import HostAbsenceSet, Readmitted
from apps.tables.core.state import Table

HOST_ABSENCE_SECONDS = 60


def readmit(change: Change, command: Readmit) -> None:
    seating.require_host(change, command.player)
    if not seating.decides_who_comes(change.table, command.player):
        raise Refusal("not_host", "只有开房的人可以这样做", 403)
    _lift_bar(change, command)


def from_outside(change: Change, command: Manage) -> None:
    match order := command.order:
        case Dissolve():
            endings.dissolve(change, order.reason, command.player)
        case Readmit():
            _lift_bar(change, order)
        case Remove():
            seating.clear_seat(change, order, command.player)
        case AddBot():
            seating.fill_seat(change, order, payer=change.table.sponsor or command.player)


def _lift_bar(change: Change, order: Readmit) -> None:
    if seating.is_barred(change.table, order.id):
        change.add(Readmitted(order.id))


def watch_for_absence(change: Change) -> None:
    """Between hands: run the host's minute while he is missed, and give him back his powers on his return."""
    table = change.table
    if not _is_missed(table):
        if table.host_absence or table.host_away:
            change.add(HostAbsenceSet())
    elif not (table.host_absence or table.host_away):
        change.add(HostAbsenceSet(change.timer(HOST_ABSENCE_SECONDS)))


def _is_missed(table: Table) -> bool:
    if table.format.host == "nobody" or not any(seat.online for seat in table.humans.values()):
        return False
    if (host := table.rightful_host) is not None:
        return not table.at(host).online
    # Those who run a room from outside may be asleep. They are missed only when it cannot go on.
    return waiting.waiting_for(table) in (("players", "online") if table.started else ("online",))


def pass_powers(change: Change) -> None:
    change.add(HostAbsenceSet(away=True))
