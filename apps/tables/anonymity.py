"""A table's log is never rewritten, so a closed account's name is taken off the table on its way to a player.

What comes out is for showing only: a change must be decided on the table as the log has it.
"""

from collections.abc import Set

from django.db.models import Q
from msgspec.structs import replace

from apps.accounts.closing import NICKNAME
from apps.accounts.models import Player
from apps.tables.core.state import Person, Result, Table


def former_players(table: Table) -> set[int]:
    """Those whom it names and who may have closed their account, which nobody seated can."""
    seated = {seat.person.id for seat in table.humans.values()}
    people = [line.person for line in table.standings.values()]
    people += [*table.held.values(), *table.barred, *(table.result.people if table.result else ())]
    named = {person.id for person in people if not person.bot}
    return named | seated if table.closed else named - seated


def closed_among(player_ids: Set[int]) -> set[int]:
    closed = Q(closed_at__isnull=False) | Q(merged_into__closed_at__isnull=False)
    return set(Player.objects.filter(closed, pk__in=player_ids).values_list("pk", flat=True))


def without_names(table: Table, closed: Set[int]) -> Table:
    if not closed:
        return table
    return replace(
        table,
        seats=tuple(seat and replace(seat, person=_shown(seat.person, closed)) for seat in table.seats),
        standings={
            key: replace(line, person=_shown(line.person, closed)) for key, line in table.standings.items()
        },
        held={number: _shown(person, closed) for number, person in table.held.items()},
        barred=tuple(_shown(person, closed) for person in table.barred),
        result=table.result and _shown_result(table.result, closed),
    )


def fit_to_show(table: Table) -> Table:
    """The three steps above, for a caller that may query."""
    return without_names(table, closed_among(former_players(table)))


def _shown(person: Person, closed: Set[int]) -> Person:
    return replace(person, nickname=NICKNAME, avatar="") if person.id in closed else person


def _shown_result(result: Result, closed: Set[int]) -> Result:
    people, summary = tuple(_shown(person, closed) for person in result.people), result.summary
    if result.fled is not None:  # the one sentence that has a name in it
        summary = summary.replace(result.people[result.fled].nickname, people[result.fled].nickname, 1)
    return replace(result, people=people, summary=summary)
