"""Who has won most at the public tables."""

from dataclasses import dataclass
from datetime import date, timedelta

from django.utils import timezone

from apps.accounts.models import Player
from apps.common.refusal import Refusal
from apps.history.models import ALL_TIME, RankingTotal
from apps.history.totals import week_of

PERIODS = {"week": "本周", "last_week": "上周", "all": "总榜"}
LISTED = 50
PLACED = 1000  # finding a place means counting those above it


@dataclass(frozen=True)
class Line:
    place: int | None  # equal scores share one; None is beyond PLACED
    player: Player
    hands: int
    wins: int
    score: int


@dataclass(frozen=True)
class Ranking:
    first_day: date | None
    last_day: date | None
    lines: list[Line]
    mine: Line | None


def ranking_for(player: Player, period: str) -> Ranking:
    if period not in PERIODS:
        raise Refusal("unknown_period", "没有这个榜单。", 400)
    monday = None if period == "all" else week_of(timezone.now()) - timedelta(weeks=period == "last_week")
    ranked = RankingTotal.objects.filter(period=monday or ALL_TIME, player__is_active=True)
    ranked = ranked.order_by("-score", "player_id")
    shown = ("hands", "wins", "score", "player__nickname", "player__avatar_url", "player__face")
    top = list(ranked.select_related("player").only(*shown)[:LISTED])
    scores = [total.score for total in top]
    lines = [_line(scores.index(total.score) + 1, total.player, total) for total in top]
    mine = None
    if own := ranked.filter(player=player).first():
        above = ranked.filter(score__gt=own.score)[:PLACED].count()
        mine = _line(above + 1 if above < PLACED else None, player, own)
    return Ranking(monday, monday + timedelta(days=6) if monday else None, lines, mine)


def _line(place: int | None, player: Player, total: RankingTotal) -> Line:
    return Line(place, player, total.hands, total.wins, total.score)
