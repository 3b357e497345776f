"""What is measured. docs/performance.md gives the method and the figures."""

import statistics
import subprocess
import time
from typing import Any

from bench.tables import meter
from bench.tables.contenders import CLOCKS, Contender
from bench.tables.generator import Generator, load_on
from tests.support.site import MANAGE

Figures = dict[str, Any]

TABLES = 250
WARM_SECONDS, WATCH_SECONDS = 3, 8
SECONDS_BETWEEN_MOVES = 3


def _flat_out(load: Generator) -> Figures:
    load.order("pace")
    time.sleep(WARM_SECONDS)
    figures = load.watch(WATCH_SECONDS)
    load.order("pace", per_second=0)
    return figures


def cost(contender: Contender) -> Figures:
    """CPU a move at saturation, and at one move a table a second."""
    with load_on(contender) as load:
        load.seat(TABLES)
        saturated = _flat_out(load)
        load.order("pace", per_second=TABLES)
        time.sleep(1)
        return {"saturated": saturated, "paced": load.watch(WATCH_SECONDS)}


def crowd(contender: Contender, players: int) -> Figures:
    """A tenth of the players and then all; a move a table every three seconds; `kill -9` and back."""
    assert contender.site
    tables = players // 4
    with load_on(contender) as load:
        load.order("open", count=tables, hands=16)  # first, so that the machine drifts less between the two
        load.seat(tables // 10)
        few, few_kb = _flat_out(load), meter.resident_kb(contender.server.pid)
        load.seat(tables)
        many = _flat_out(load)

        pace = tables / SECONDS_BETWEEN_MOVES
        load.order("pace", per_second=pace)
        contender.site.policy(**dict.fromkeys(CLOCKS, 15))
        time.sleep(2 * SECONDS_BETWEEN_MOVES)  # until every turn is on the short clock
        load.order("pace", per_second=pace, dawdle=0.015)
        paced, many_kb = load.watch(30), meter.resident_kb(contender.server.pid)

        load.order("pace", per_second=pace)
        contender.server.kill()
        killed_at = time.monotonic()
        contender.server.start()
        listening_after = time.monotonic() - killed_at
        load.order("recover")
        return {
            "players": players,
            "few": few,
            "many": many,
            "paced": paced,
            "kb_per_player": (many_kb - few_kb) / (4 * (tables - tables // 10)),
            "resident_mb": many_kb / 1024,
            "listening_after_s": listening_after,
            "playing_after_s": time.monotonic() - killed_at,
        }


def soak(contender: Contender, minutes: int) -> Figures:
    """The server's memory each minute while short matches end and new rooms open."""
    with load_on(contender) as load:
        load.seat(TABLES, hands=4)
        load.order("pace", per_second=2 * TABLES)
        resident_mb, matches = [], 0
        for _ in range(minutes):
            matches += load.watch(60)["matches"]
            resident_mb.append(round(meter.resident_kb(contender.server.pid) / 1024, 1))
    later = resident_mb[minutes // 2 :]
    slope = statistics.linear_regression(range(len(later)), later).slope
    return {"matches": matches, "resident_mb": resident_mb, "second_half_mb_per_minute": slope}


def fill_archive(contender: Contender) -> None:
    """Give a server that has no players yet a million hands and a million ledger entries."""
    assert contender.site
    contender.server.kill()
    fill = "from bench.tables.archive import fill; fill()"
    subprocess.run([*MANAGE, "shell", "--verbosity=0", "--command", fill], env=contender.site.env, check=True)
    contender.server.start()
