"""Reading and appending to tables' logs."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

import msgspec
from django.db import connection, transaction
from django.db.models import Subquery
from msgspec.structs import replace

from apps.tables.core.change import Change
from apps.tables.core.clocks import next_deadline
from apps.tables.core.events import Event
from apps.tables.core.evolve import evolve
from apps.tables.core.seating import seats_for_strangers
from apps.tables.core.state import Table
from apps.tables.models import Entry, Head

_SNAPSHOT_EVERY = 100  # entries of a table that keeps waiting

read_events = msgspec.json.Decoder(list[Event]).decode
read_snapshot = msgspec.json.Decoder(Table).decode


class Row(msgspec.Struct, frozen=True):
    """One entry, and the head after it."""

    room_id: int
    seq: int
    at: int
    events: str
    snapshot: str
    open: bool
    due_at: int | None
    servers: str
    vacancies: int


def row_for(change: Change) -> Row:
    before, table = change.before, change.table
    deadline = next_deadline(table, change.settings)
    snapshot = table.play is None and (before.play is not None or table.seq % _SNAPSHOT_EVERY == 1)
    return Row(
        room_id=table.setup.room_id,
        seq=table.seq,
        at=change.now,
        events=as_json(change.events),
        snapshot=as_json(table) if snapshot else "",
        open=not table.closed,
        due_at=deadline.due if deadline else None,
        servers=" ".join(table.servers),
        vacancies=len(seats_for_strangers(table)),
    )


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def append(rows: Sequence[Row]) -> set[int]:
    """Store each row whose table still stands at the entry before it, and return those tables' ids.

    A table that has moved on, or that somebody else is moving, fails alone. At most one row a table.
    """
    return _append_postgresql(rows) if connection.vendor == "postgresql" else _append_sqlite(rows)


def _append_postgresql(rows: Sequence[Row]) -> set[int]:
    with connection.cursor() as cursor:
        cursor.execute(
            """
            WITH next AS (
                SELECT next.* FROM json_to_recordset(%s::json) AS next(
                    room_id bigint, seq int, at bigint, events text, snapshot text,
                    open boolean, due_at bigint, servers text, vacancies smallint)
                CROSS JOIN LATERAL (
                    SELECT FROM tables_head WHERE room_id = next.room_id AND seq = next.seq - 1
                    FOR NO KEY UPDATE SKIP LOCKED) AS ours
            ), moved AS (
                UPDATE tables_head AS head
                SET seq = next.seq, open = next.open, due_at = next.due_at, servers = next.servers,
                    vacancies = next.vacancies,
                    snapshot_seq = CASE next.snapshot WHEN '' THEN head.snapshot_seq ELSE next.seq END
                FROM next
                WHERE head.room_id = next.room_id AND head.room_id = ANY(ARRAY(SELECT room_id FROM next))
            )
            INSERT INTO tables_entry (room_id, seq, at, events, snapshot)
            SELECT room_id, seq, at, events, snapshot FROM next RETURNING room_id
            """,
            [as_json(rows)],
        )
        return {room_id for (room_id,) in cursor.fetchall()}


def _append_sqlite(rows: Sequence[Row]) -> set[int]:
    stored = set()
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        for row in rows:
            snapshot_seq = row.seq if row.snapshot else None
            cursor.execute(
                "UPDATE tables_head SET seq = seq + 1, open = %s, due_at = %s, servers = %s, vacancies = %s,"
                " snapshot_seq = coalesce(%s, snapshot_seq) WHERE room_id = %s AND seq = %s",
                (row.open, row.due_at, row.servers, row.vacancies, snapshot_seq, row.room_id, row.seq - 1),
            )
            if cursor.rowcount:
                cursor.execute(
                    "INSERT INTO tables_entry (room_id, seq, at, events, snapshot)"
                    " VALUES (%s, %s, %s, %s, %s)",
                    (row.room_id, row.seq, row.at, row.events, row.snapshot),
                )
                stored.add(row.room_id)
    return stored


def load(room_id: int) -> Table:
    """The table as it stands: its latest snapshot and the entries after it, in one query."""
    start = Subquery(Head.objects.filter(pk=room_id).values("snapshot_seq"))
    entries = Entry.objects.filter(room_id=room_id, seq__gte=start).order_by("seq")
    (_, snapshot), *later = entries.values_list("events", "snapshot")
    table = read_snapshot(snapshot)
    return [table, *fold(table, (events for events, _ in later))][-1]


def since(table: Table) -> list[Table]:
    """The table after each entry that was stored since this one."""
    entries = Entry.objects.filter(room_id=table.setup.room_id, seq__gt=table.seq).order_by("seq")
    return list(fold(table, entries.values_list("events", flat=True)))


def fold(table: Table, entries: Iterable[str]) -> Iterator[Table]:
    for events in entries:
        table = reduce(evolve, read_events(events), replace(table, seq=table.seq + 1))
        yield table
