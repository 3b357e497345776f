"""Tables at which the measured server has nobody. This runs inside Django."""

import logging
from unittest.mock import patch

from django.core.management.color import no_style
from django.db import connection, transaction

from apps.accounts.players import create_player
from apps.policy.models import Policy
from apps.rooms.models import Room
from apps.tables import door
from apps.tables.core.change import Change
from apps.tables.core.commands import Presence
from apps.tables.core.state import Timer
from apps.tables.models import Head
from bench.tables.fleet import NOT_YET
from tests.tables.paper import SERVER
from tests.tables.stored import friends_table, start


def open_on_another_server(count: int) -> None:
    """Rooms and their heads, which is all that a server could read of them."""
    numbers, room = range(1, count + 1), {"kind": "practice", "game": "sandayi", "options": {}}
    Room.objects.bulk_create((Room(id=n, code=str(100_000 + n), **room) for n in numbers), 5000)
    Head.objects.bulk_create((Head(room_id=n, servers="elsewhere", due_at=NOT_YET) for n in numbers), 5000)
    with connection.cursor() as cursor:
        for statement in [*connection.ops.sequence_reset_sql(no_style(), [Room]), "VACUUM ANALYZE"]:
            cursor.execute(statement)
    Policy.objects.update(max_open_rooms=2 * count + 1000)


def desert(count: int, stage: str) -> None:
    """Paid rooms whose time has run out, though their heads do not say so yet.

    In a `waiting` one the owner sits alone. From a `playing` one all four have dropped after the deal.
    """
    logging.disable(logging.INFO)
    seated = 4 if stage == "playing" else 1
    with patch.object(Change, "timer", lambda change, seconds: Timer(change.now, change.now + 1000)):
        for _ in range(count):
            with transaction.atomic():
                room_id = friends_table([create_player("老张") for _ in range(seated)])
                if stage == "playing":
                    door.submit(room_id, Presence(SERVER, frozenset()), start(room_id))
                Head.objects.filter(pk=room_id).update(due_at=NOT_YET)
