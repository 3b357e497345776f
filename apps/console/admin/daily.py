"""How many play the daily deals. The page never shows a secret, a seed or a card."""

from datetime import timedelta

from django.contrib import admin
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest

from apps.common.admin import ReadOnlyAdmin
from apps.daily import rounds
from apps.daily.models import Entry, Round


@admin.register(Round)
class RoundAdmin(ReadOnlyAdmin):
    list_display = ["day", "game", "started", "finished", "came_back", "newcomers"]
    list_filter = ["game"]
    list_per_page = 21
    ordering = ["-day", "game"]
    sortable_by = ()
    fields = [*list_display, "commitment"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Round]:
        return Round.objects.filter(day__lte=rounds.today())

    @admin.display(description="打过的人")
    def started(self, round: Round) -> int:
        return round.entries.count()

    @admin.display(description="打完的人")
    def finished(self, round: Round) -> int:
        return round.entries.filter(complete=True).count()

    @admin.display(description="前一天也打了")
    def came_back(self, round: Round) -> int:
        return round.entries.filter(_played(round__day=round.day - timedelta(days=1))).count()

    @admin.display(description="第一次打")
    def newcomers(self, round: Round) -> int:
        return round.entries.filter(~_played(round__day__lt=round.day)).count()

    @admin.display(description="指纹")
    def commitment(self, round: Round) -> str:
        return round.commitment


def _played(**when: object) -> Exists:
    """In any game."""
    return Exists(Entry.objects.filter(player=OuterRef("player"), **when))
