"""What a daily result costs in a small field and a large one, and a bot's reply when it is new and known."""

import argparse
import os
from contextlib import ExitStack

import django

from tests.support.processes import free_port, scratch_folder
from tests.support.services import Postgres, postgres_url


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.daily", description=__doc__)
    parser.add_argument("--entries", type=int, default=100_000, help="of the large field")
    parser.add_argument("--runs", type=int, default=25)
    parser.add_argument("--postgres", action="store_true")
    given = parser.parse_args()
    with ExitStack() as stack:
        url = ""
        if given.postgres:
            stack.enter_context(Postgres(port := free_port()))
            url = postgres_url(port, "postgres")
        folder = str(scratch_folder("daily"))
        os.environ.update(DJANGO_SETTINGS_MODULE="config.settings", PAIZHUO_DATA=folder, DATABASE_URL=url)
        django.setup()

        from bench.daily import timing

        timing.run(given.entries, given.runs)


if __name__ == "__main__":
    main()
