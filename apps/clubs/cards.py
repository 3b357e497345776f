"""The owner's cards: what a table costs him, what he has used today, and how long the rest will last."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from apps.clubs.models import Club, ClubDay, ClubTable, Preset
from apps.common.refusal import Refusal
from apps.history.totals import BEIJING
from apps.rooms.prices import price
from apps.rules.catalog import GAMES

AVERAGED_DAYS = 7
LOW_DAYS, LOW_TABLES = 3, 2  # he is warned when his cards will not last this long, or open this many


@dataclass(frozen=True)
class Purse:
    free: int
    reserved: int  # at this club's open tables
    today: int
    lately: int  # in the days that are averaged, today among them
    days: int  # how many those are: fewer in a young club
    daily_limit: int | None

    @property
    def days_left(self) -> int | None:
        return (self.free + self.reserved) * self.days // self.lately if self.lately else None

    def is_low(self, dearest_table: int) -> bool:
        soon_gone = self.days_left is not None and self.days_left < LOW_DAYS
        return dearest_table > 0 and (soon_gone or self.free < LOW_TABLES * dearest_table)

    def exceeds_limit(self, cards: int = 0) -> bool:
        """Reserved cards count, so that no match is cut short for the limit's sake."""
        return self.daily_limit is not None and self.today + self.reserved + cards > self.daily_limit


def today() -> date:
    return timezone.localdate(timezone=BEIJING)


def table_price(preset: Preset) -> int:
    """To the owner."""
    return 0 if preset.split else price(preset.hands) * GAMES[preset.game].seats


def with_purses(clubs: QuerySet[Club]) -> QuerySet[Club]:
    """For `purse_of`. It is one statement, so a card that is spent meanwhile is counted once."""
    days = ClubDay.objects.filter(club=OuterRef("pk"))
    annotated: QuerySet[Club] = clubs.annotate(
        free=Coalesce("owner__wallet__cards", 0),
        reserved=summed(ClubTable.objects.filter(club=OuterRef("pk"), open=True), "reserved"),
        today=summed(days.filter(day=today()), "cards"),
        lately=summed(days.filter(day__gt=today() - timedelta(AVERAGED_DAYS)), "cards"),
    )
    return annotated


def summed(rows: QuerySet[Any], column: Any) -> Coalesce:
    """Over the rows of one club, as a subquery."""
    return Coalesce(Subquery(rows.values("club").annotate(total=Sum(column)).values("total")), 0)


def purse_of(club: Any) -> Purse:
    age = (today() - timezone.localdate(club.created_at, BEIJING)).days + 1
    days = max(1, min(age, AVERAGED_DAYS))
    return Purse(club.free, club.reserved, club.today, club.lately, days, club.daily_limit)


def read_purse(club: Club) -> Purse:
    return purse_of(with_purses(Club.objects.filter(pk=club.pk)).get())


def require_within_limit(club: Club) -> None:
    """After a reservation, in its transaction."""
    if club.daily_limit is not None and read_purse(club).exceeds_limit():
        raise limit_reached()


def limit_reached() -> Refusal:
    return Refusal("daily_limit", "今天的房卡用到圈主定的上限了，明天再来吧。")


def run_out() -> Refusal:
    """It gives no figures: the owner's balance is his own."""
    return Refusal("not_enough_cards", "圈主的房卡不够开新桌了，请提醒圈主添房卡。", 402)
