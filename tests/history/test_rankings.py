from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import timezone

from apps.accounts import bans
from apps.history import rankings
from apps.history.totals import week_of
from tests.history.hands import PENALTY, players, recorded

pytestmark = pytest.mark.django_db


def table(player, period="week"):
    return [
        (line.place, line.player.nickname, line.score) for line in rankings.ranking_for(player, period).lines
    ]


def test_only_people_and_counted_hands_at_public_tables_rank():
    me, other = players("我", "你")
    recorded([me, other], room_kind="public", scores=(1, -3, 9, -7))
    recorded([me, other], room_kind="public", ending="fled", fled=1)
    for kind, counted in [("friends", True), ("practice", False), ("public", False)]:
        recorded([me, other], room_id=2, room_kind=kind, counted=counted, scores=(-50, 50, 0, 0))
    assert table(me) == table(me, "all") == [(1, "我", 1), (2, "你", -3 - PENALTY)]


def test_a_week_starts_at_midnight_on_monday_in_beijing():
    midnight = datetime(2026, 12, 27, 16, tzinfo=UTC)
    assert week_of(midnight - timedelta(microseconds=1)) == date(2026, 12, 21)
    assert week_of(midnight) == week_of(midnight + timedelta(days=6, hours=23)) == date(2026, 12, 28)


def test_each_period_has_its_own_hands(monkeypatch):
    (me,) = players("我")
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
    for weeks, score in enumerate((1, 2, 4)):
        recorded(
            [me], room_kind="public", scores=(score, -score, 0, 0), ended_at=now - timedelta(weeks=weeks)
        )
    assert [rankings.ranking_for(me, period).mine.score for period in rankings.PERIODS] == [1, 2, 7]


def test_equal_scores_share_a_place_and_a_banned_player_has_none():
    people = players("甲", "乙", "丙", "丁")
    recorded(people, room_kind="public", scores=(5, 1, 1, -7))
    assert table(people[3]) == [(1, "甲", 5), (2, "乙", 1), (2, "丙", 1), (4, "丁", -7)]
    bans.ban(people[0], "作弊")
    assert table(people[3]) == [(1, "乙", 1), (1, "丙", 1), (3, "丁", -7)]
    assert [rankings.ranking_for(player, "week").mine.place for player in people[1:]] == [1, 1, 3]


def test_my_own_line_shows_below_the_list(monkeypatch, api_for):
    monkeypatch.setattr(rankings, "LISTED", 1)
    monkeypatch.setattr(rankings, "PLACED", 3)
    people = players("甲", "乙", "丙", "丁", "没打过")
    recorded(people[:4], room_kind="public", scores=(5, 2, 1, -8))
    third, fourth, absent = (api_for(player).get("/api/v1/rankings").json() for player in people[2:])
    assert [line["nickname"] for line in third["lines"]] == ["甲"]
    assert (third["mine"]["place"], fourth["mine"]["place"], fourth["mine"]["score"]) == (3, None, -8)
    assert absent["mine"] is None
