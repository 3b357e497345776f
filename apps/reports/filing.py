"""Making a report, and hearing what came of it."""

from django.db import transaction

from apps.accounts import merging
from apps.accounts.models import Player
from apps.common.limits import Limit
from apps.common.refusal import Refusal
from apps.reports import evidence
from apps.reports.models import Report, Reports, Verdict

_REPORTS = Limit("reports", 10, 24 * 3600, "你举报的次数太多了")


@transaction.atomic
def file(
    reporter: int, player: int, reason: str, note: str = "", room: str = "", hand: str = "", club: str = ""
) -> None:
    """The same complaint again, while it waits, can only replace its note."""
    merging.hold_active(reporter)  # which also makes a second tap wait for the first
    if (accused := Player.objects.filter(pk=player).first()) is None:
        raise Refusal("no_such_player", "机器人不能举报。" if player < 0 else "没有这位玩家。", 404)
    accused = accused.merged_into or accused
    if accused.pk == reporter:
        raise Refusal("own_report", "不能举报自己。", 400)
    met = evidence.meeting(reporter, accused.pk, room, hand)
    where = met._asdict() | {"club_code": evidence.club_of(reporter, accused.pk, club, met.room_id)}
    complaint = {"reporter_id": reporter, "player": accused, "reason": reason, **where}
    if (same := Report.objects.waiting().filter(**complaint)).exists():
        if note:
            same.update(note=note)
        return
    _REPORTS.spend(reporter)
    Report.objects.create(**complaint, nickname=accused.nickname, note=note)


def made_by(reporter: int) -> Reports:
    return Report.objects.filter(reporter=reporter).order_by("-id")


def news_for(reporter: int) -> Reports:
    """The verdicts that the reporter has yet to read."""
    return made_by(reporter).filter(acknowledged=False).exclude(verdict=Verdict.WAITING)


def acknowledge(reporter: int, report_ids: list[int]) -> None:
    news_for(reporter).filter(pk__in=report_ids).update(acknowledged=True)
