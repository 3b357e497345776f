"""A long past for a new database: a million hands in closed rooms, and a million ledger entries."""

from django.core.management.color import no_style
from django.db import connection
from django.utils import timezone

from apps.accounts.models import Player
from apps.rooms.models import Room
from apps.tables.models import Head
from bench import ledger
from bench.history.fill import ensure_filled

HANDS = 1_000_000
ROOMS = range(1, HANDS // 8 + 1)


def fill() -> None:
    ledger.fill()
    past = {"kind": "friends", "game": "sandayi", "options": {}, "closed_at": timezone.now()}
    Room.objects.bulk_create((Room(id=number, code=str(100_000 + number), **past) for number in ROOMS), 5000)
    Head.objects.bulk_create((Head(room_id=number, open=False) for number in ROOMS), 5000)
    ensure_filled(HANDS)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [Player, Room]):
            cursor.execute(statement)
        if connection.vendor == "postgresql":
            cursor.execute("CHECKPOINT")  # or the run would pay for writing all this out
