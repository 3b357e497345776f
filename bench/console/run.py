"""Does the admin's home page open in under a second with a million hands stored? (docs/performance.md)"""

import argparse
import sys
from pathlib import Path

from bench.history.run import open_database

ALLOWED_MS = 1000


def main() -> int:
    parser = argparse.ArgumentParser("python -m bench.console.run", description=__doc__)
    parser.add_argument("--hands", type=int, default=1_000_000, help="10,000 or more")
    parser.add_argument("--folder", type=Path, default=Path("data/bench"), help="for SQLite's files")
    parser.add_argument("--postgres", metavar="postgres://USER@HOST:PORT", help="a server to use instead")
    asked = parser.parse_args()
    open_database(asked.hands, asked.folder, asked.postgres)

    from bench.console import fill, timing

    print(f"Preparing {asked.hands:,} hands", file=sys.stderr)
    fill.ensure_filled(asked.hands)
    times = timing.median_times()
    print(f"| Page | {asked.hands:,} hands |\n|---|---|")
    for page, ms in times.items():
        print(f"| {page} | {ms:.0f} ms |")
    return int(times[timing.HOME] > ALLOWED_MS)


if __name__ == "__main__":
    sys.exit(main())
