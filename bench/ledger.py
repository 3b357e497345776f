"""Times the ledger with a million entries in it: python -m bench.ledger [--postgres]

It makes a database of its own, with 100,000 hands played today by three people and a bot.
"""

import itertools
import os
import statistics
import sys
import time
from contextlib import ExitStack
from datetime import timedelta

import django

from tests.support.processes import free_port, scratch_folder
from tests.support.services import Postgres, postgres_url

HANDS = 100_000
PLAYERS = 300

# Hand n seats the n-th three players, and the first of them wins: ten entries, with their running balances.
FILL = f"""
INSERT INTO wallet_entry (transfer_id, account, player_id, unit, amount, balance, created_at)
WITH legs (account, seat, unit, amount) AS (VALUES
    ('player', 1, 'points', 4), ('player', 2, 'points', -1), ('player', 3, 'points', -1),
    ('remainder', NULL, 'points', -2), ('player', 1, 'coins', 30), ('player', 2, 'coins', 10),
    ('player', 3, 'coins', 10), ('bots', NULL, 'coins', -53), ('tax', NULL, 'coins', 2),
    ('remainder', NULL, 'coins', 1))
SELECT id, account, MOD(id - 1, {PLAYERS // 3}) * 3 + seat, unit, amount,
    amount * ((id - 1) / {PLAYERS // 3} + 1) + 0 * seat, %s
FROM wallet_transfer, legs ORDER BY id
"""


def fill() -> None:
    from django.db import connection
    from django.db.models import Sum
    from django.utils import timezone

    from apps.accounts.models import Player
    from apps.wallet.models import Entry, Transfer, Wallet

    Player.objects.bulk_create(Player(nickname="玩家") for _ in range(PLAYERS))
    Transfer.objects.bulk_create((Transfer(kind="hand", key=f"1-{n}") for n in range(HANDS)), 5000)
    with connection.cursor() as cursor:
        cursor.execute(
            FILL, [connection.ops.adapt_datetimefield_value(timezone.now() - timedelta(minutes=10))]
        )
        if connection.vendor == "postgresql":
            cursor.execute("VACUUM ANALYZE")  # as autovacuum would have
    for player in Player.objects.all():
        sums = Entry.objects.filter(player=player).values_list("unit").annotate(Sum("amount"))
        Wallet.objects.create(player=player, **dict(sums))


def measure() -> None:
    from apps.wallet import audit, settlement, statement
    from apps.wallet.ledger import Origin

    deals = itertools.count()

    def settle() -> None:
        points, coins = {1: 3, 2: -1, 3: -1, 4: -1}, {1: 28, 2: -10, 3: -10, 4: -10}
        settlement.pay_hand(Origin(hand_id=f"2-{next(deals)}"), points, coins, bots=0, tax=2)

    def check() -> None:
        assert not any(audit.problems())

    for name, runs, work in [
        ("settle a hand, with its commit", 100, settle),
        ("the newest page of a statement", 100, lambda: statement.page_of(1, "coins")),
        ("a page 900 lines back", 100, lambda: statement.page_of(1, "coins", before=HANDS)),
        ("the bots' loss today", 20, settlement.bot_loss_today),
        ("the ledger's part of the audit", 1, check),
    ]:
        seconds = []
        for _ in range(runs):
            started = time.perf_counter()
            work()
            seconds.append(time.perf_counter() - started)
        print(f"{statistics.median(seconds) * 1000:9.1f} ms  {name}")


def main() -> None:
    with ExitStack() as stack:
        url = ""
        if "--postgres" in sys.argv:
            stack.enter_context(Postgres(port := free_port()))
            url = postgres_url(port, "postgres")
        folder = str(scratch_folder("ledger"))
        os.environ.update(DJANGO_SETTINGS_MODULE="config.settings", PAIZHUO_DATA=folder, DATABASE_URL=url)
        django.setup()

        from apps.common.database import migrate

        migrate()
        fill()
        measure()


if __name__ == "__main__":
    main()
