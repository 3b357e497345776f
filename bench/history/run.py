"""Are history and rankings as quick with a million hands as with ten thousand? (docs/performance.md)"""

import argparse
import multiprocessing
import os
import statistics
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import django
import psycopg

SIZES = (10_000, 1_000_000)
ROUNDS = 7
ALLOWED_RATIO = 2.0


def open_database(hands: int, folder: Path, postgres: str | None) -> None:
    name = f"history_{hands}"
    os.environ.pop("REDIS_URL", None)
    os.environ.pop("PAIZHUO_PUBLIC_URL", None)
    os.environ.update(
        DJANGO_SETTINGS_MODULE="config.settings",
        PAIZHUO_DATA=str(folder / name),
        DATABASE_URL=f"{postgres}/{name}" if postgres else "",
    )
    if postgres:
        with psycopg.connect(f"{postgres}/postgres", autocommit=True) as server:
            if not server.execute("SELECT 1 FROM pg_database WHERE datname = %s", [name]).fetchone():
                server.execute(f"CREATE DATABASE {name}")
    django.setup()


def _fill(hands: int) -> None:
    from bench.history.fill import ensure_filled

    os.nice(15)
    ensure_filled(hands)


def _time() -> dict[str, float]:
    from bench.history.timing import median_times

    return median_times()


def main() -> int:
    parser = argparse.ArgumentParser("python -m bench.history.run", description=__doc__)
    parser.add_argument(
        "--folder", type=Path, default=Path("data/bench"), help="where SQLite's files are kept"
    )
    parser.add_argument(
        "--postgres", metavar="postgres://USER@HOST:PORT", help="a server to keep them on instead"
    )
    asked = parser.parse_args()

    def process(hands: int) -> ProcessPoolExecutor:
        spawn = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(1, spawn, open_database, (hands, asked.folder, asked.postgres))

    for hands in SIZES:
        print(f"Preparing {hands:,} hands", file=sys.stderr)
        with process(hands) as filler:
            filler.submit(_fill, hands).result()
    with process(SIZES[0]) as small, process(SIZES[1]) as large:
        # In turns, so that whatever else the machine does falls on both. The first round warms them up.
        _, *rounds = [(small.submit(_time).result(), large.submit(_time).result()) for _ in range(ROUNDS + 1)]

    print(f"| Page | {SIZES[0]:,} hands | {SIZES[1]:,} hands | Ratio |\n|---|---|---|---|")
    worst = 0.0
    for page in rounds[0][0]:
        few, many = (statistics.median(times[page] for times in size) for size in zip(*rounds, strict=True))
        print(f"| {page} | {few:.1f} ms | {many:.1f} ms | {many / few:.2f} |")
        worst = max(worst, many / few)
    return int(worst > ALLOWED_RATIO)


if __name__ == "__main__":
    sys.exit(main())
