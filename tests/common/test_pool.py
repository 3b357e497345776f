from contextlib import suppress

import pytest
from psycopg_pool import ConnectionPool, PoolTimeout
from psycopg_pool.base import AttemptWithBackoff

from tests.support.services import Postgres
from tests.support.waiting import wait_until


@pytest.mark.postgres_only
def test_the_pool_comes_back_with_the_database_however_long_it_was_away(settings, monkeypatch):
    monkeypatch.setattr(AttemptWithBackoff, "INITIAL_DELAY", 3600)  # as after many failures
    options = settings.DATABASES["default"]["OPTIONS"]["pool"]
    postgres = Postgres()

    def connects():
        with suppress(PoolTimeout), pool.connection(timeout=0.2):
            return True
        return False

    with ConnectionPool(postgres.url(), **options) as pool:
        assert not connects()
        wait_until(lambda: pool.get_stats().get("connections_errors", 0) >= options["min_size"], "failures")
        with postgres:
            wait_until(connects, "a connection")
