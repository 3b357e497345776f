"""A year of made-up hands, written by the database itself so that a million take minutes.

Rooms play eight hands, and every other room is public. There is a player for every 25 hands, and one
regular who sits in a room of every 21, so every list that a page reads grows with the hands.
"""

import json
import time

from django.core.management import call_command
from django.db import connection, transaction
from django.utils import timezone

from apps.accounts.models import Player
from apps.history.models import PlayedHand
from apps.history.totals import week_of
from apps.rules.catalog import GAMES
from apps.rules.records import write_record
from apps.rules.shuffle import Shuffle

REGULAR = 1  # the player whose pages are timed
_YEAR = 365 * 86400
_DIALECTS = {
    "sqlite": {
        "moment": "datetime({}, 'unixepoch')",
        "week": "date(part.ended_at, '+8 hours', 'weekday 0', '-6 days')",
    },
    "postgresql": {
        "moment": "to_timestamp({})",
        "week": "date_trunc('week', part.ended_at AT TIME ZONE 'Asia/Shanghai')::date",
    },
}
_PARTS = "history_part part JOIN history_playedhand hand ON hand.id = part.hand_id"
_SUMS = "count(*), count(*) FILTER (WHERE score > 0), sum(score)"


def ensure_filled(hands: int) -> None:
    """What was filled this week is kept; after that its weekly rankings would be empty."""
    call_command("migrate", verbosity=0)
    latest = PlayedHand.objects.order_by("ended_at").last()
    if latest and week_of(latest.ended_at) == week_of(timezone.now()):
        return
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("PRAGMA cache_size = -500000")
        with transaction.atomic():
            if connection.vendor == "postgresql":
                # Checking each foreign key would take longer than all the rest.
                cursor.execute("SET LOCAL session_replication_role = replica; SET LOCAL work_mem = '500MB'")
            for table in ("rankingtotal", "roletotal", "matchtotal", "part", "playedhand"):
                cursor.execute(f"DELETE FROM history_{table}")
            players = [Player(id=number, nickname=f"玩家{number}") for number in range(1, hands // 25 + 2)]
            Player.objects.bulk_create(players, batch_size=1000, ignore_conflicts=True)
            for statement in _statements(hands):
                cursor.execute(statement)
        if connection.vendor == "postgresql":
            cursor.execute("VACUUM ANALYZE")  # as autovacuum would have


def _statements(hands: int) -> list[str]:
    dialect = _DIALECTS[connection.vendor]
    ended_at = dialect["moment"].format(f"{int(time.time())} - ({hands - 1} - n) * {_YEAR // hands}")
    shuffle = Shuffle("5eed" * 16, ("",) * 4, 0, None)
    record = json.dumps(write_record(GAMES["sandayi"].deal({}, shuffle.draws(), None), [], shuffle))
    player = f"""CASE WHEN seat = 0 AND room_id % 21 = 0 THEN {REGULAR}
        ELSE 2 + (room_id * 7919 + room_id / 97 + seat * 31) % {hands // 25} END"""
    # The regular loses steadily, since a low place is the costliest to find.
    score = f"""(room_id * room_id % 1009 + number * 7 + seat * room_id) % 13 - 6
        - CASE WHEN {player} = {REGULAR} THEN 3 ELSE 0 END"""
    ranked = f"FROM {_PARTS} WHERE room_kind = 'public'"
    return [
        f"""WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n < {hands - 1})
        INSERT INTO history_playedhand (id, room_id, room_code, room_kind, game, number,
            ending, counted, stake, tax_percent, ended_at, record)
        SELECT (n / 8) || '-' || (n % 8), n / 8, 100000 + n / 8,
            CASE n / 8 % 2 WHEN 0 THEN 'public' ELSE 'friends' END,
            CASE n / 8 % 5 WHEN 0 THEN 'hongsan5' ELSE 'sandayi' END,
            n % 8 + 1, 'played', TRUE, 0, 0, {ended_at}, '{record}'
        FROM numbers""",
        f"""WITH seats (seat) AS (VALUES (0), (1), (2), (3), (4))
        INSERT INTO history_part
            (hand_id, seat, player_id, key, nickname, role, score, coins, tax, fled, room_id, game, ended_at)
        SELECT id, seat, {player}, {player}, '玩家', CASE WHEN seat = number % 4 THEN '庄家' ELSE '闲家' END,
            {score}, 0, 0, FALSE, room_id, game, ended_at
        FROM history_playedhand CROSS JOIN seats WHERE seat < 4 OR game = 'hongsan5'""",
        f"""INSERT INTO history_matchtotal
            (room_id, key, nickname, room_code, room_kind, game, stake, coins, ended_at, hands, wins, score)
        SELECT part.room_id, key, min(nickname), min(room_code), min(room_kind), min(part.game), 0, 0,
            max(part.ended_at), {_SUMS}
        FROM {_PARTS} GROUP BY 1, 2""",
        f"""INSERT INTO history_roletotal (player_id, game, role, practice, flights, hands, wins, score)
        SELECT player_id, game, role, FALSE, 0, {_SUMS} FROM history_part GROUP BY 1, 2, 3""",
        f"""INSERT INTO history_rankingtotal (player_id, period, hands, wins, score)
        SELECT player_id, {dialect["week"]}, {_SUMS} {ranked} GROUP BY 1, 2""",
        """INSERT INTO history_rankingtotal (player_id, period, hands, wins, score)
        SELECT player_id, '1970-01-01', sum(hands), sum(wins), sum(score)
        FROM history_rankingtotal GROUP BY 1""",
    ]
