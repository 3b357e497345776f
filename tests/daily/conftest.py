import time
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from apps.history.totals import BEIJING
from tests.daily.days import prepared


class Calendar:
    """It stands still at noon on a Wednesday in Beijing, until the test moves it."""

    now = datetime(2031, 1, 8, 12, tzinfo=BEIJING)

    def wait(self, **span):
        self.now += timedelta(**span)

    def day(self, offset=0):
        return self.now.date() + timedelta(days=offset)


@pytest.fixture
def calendar(monkeypatch):
    calendar = Calendar()
    monkeypatch.setattr(timezone, "now", lambda: calendar.now.astimezone(UTC))
    monkeypatch.setattr(time, "time_ns", lambda: int(calendar.now.timestamp()) * 10**9)
    return calendar


@pytest.fixture
def round(db, calendar):
    return prepared()
