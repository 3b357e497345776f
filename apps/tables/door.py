"""The one door. Sockets, HTTP, bots and the sweep all change a table by submitting a command here.

The server's fast path (live/table.py) makes the same decision on its cache and the same append, without the
lock, and comes back to `submit` whenever that does not go through.
"""

from functools import partial

from django.db import transaction

from apps.accounts import merging
from apps.tables import announce, effects, log, milestones, world
from apps.tables.core.change import Change
from apps.tables.core.commands import Command, Open, Sit
from apps.tables.core.decide import decide
from apps.tables.core.state import Table


def submit(room_id: int, command: Command, known: Table | None = None) -> Table:
    """Carry out a command and return the table after it; raises Refusal. `known` saves loading the table."""
    with transaction.atomic():
        if isinstance(arrival := command.first if isinstance(command, Open) else command, Sit):
            merging.hold_active(arrival.person.id)  # or the account could close or merge as it sits down
        seq = log.lock(room_id)
        known = known or (announce.local.cached(room_id) if announce.local else None)
        table = known if known and known.seq == seq else log.load(room_id)
        change = decide(table, command, world.context_for(table))
        if change.events and not _store(change):
            raise AssertionError(f"table {room_id} moved while it was locked")
        return change.table


def submit_decided(command: Command, change: Change) -> Table:
    """As `submit`, given what the command does to a cached table. That stands if the cache was right."""
    if not needs_books(change):
        with transaction.atomic():
            if _store(change):
                return change.table
    return submit(change.before.setup.room_id, command, change.before)


def needs_books(change: Change) -> bool:
    """Outside a hand, a public table's decisions depend on its terms and balances, which no cache has."""
    return change.before.public and not (change.before.play and change.table.play)


def _store(change: Change) -> bool:
    if not log.append([log.row_for(change)]):  # first, for it locks the head
        return False
    effects.perform(change)
    transaction.on_commit(partial(announce.everywhere, change), robust=True)
    transaction.on_commit(partial(milestones.report, change), robust=True)
    return True
