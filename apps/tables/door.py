"""The one door. Sockets, HTTP, bots and the sweep all change a table by submitting a command here.

The server's fast path (live/table.py) skips the lock for changes without effects, but makes the same
decision and the same append, and comes here whenever that does not go through.
"""

from functools import partial

from django.db import transaction

from apps.tables import announce, effects, log, milestones, world
from apps.tables.core.commands import Command
from apps.tables.core.decide import decide
from apps.tables.core.state import Table


def submit(room_id: int, command: Command, known: Table | None = None) -> Table:
    """Carry out a command and return the table after it; raises Refusal. `known` saves loading the table."""
    with transaction.atomic():
        seq = log.lock(room_id)
        known = known or (announce.local.cached(room_id) if announce.local else None)
        table = known if known and known.seq == seq else log.load(room_id)
        change = decide(table, command, world.context_for(table))
        if change.events:
            effects.perform(change)
            if not log.append([log.row_for(change)]):
                raise AssertionError(f"table {room_id} moved while it was locked")
            transaction.on_commit(partial(announce.everywhere, change), robust=True)
            transaction.on_commit(partial(milestones.report, change), robust=True)
        return change.table
