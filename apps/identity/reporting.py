"""Delivering the queue of comings and goings, and counting what cannot be."""

import logging
import time
from datetime import date, timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet, Sum
from django.utils import timezone

from apps.common.outbound import CallFailed
from apps.identity import faults
from apps.identity.models import PlayReport, Undelivered
from apps.identity.service import client, wire

logger = logging.getLogger(__name__)

EVERY_SECONDS = 3
_OLDEST = timedelta(seconds=wire.REPORT_SECONDS - 5)  # the rest is for the way there
_YOUNGEST = timedelta(seconds=1)  # its time, in whole seconds, must be before the request's
_HELD_FOR = timedelta(seconds=15)  # longer than a call, so only a process that died leaves it to lapse
_PAUSE_SECONDS = 0.2


def deliver() -> None:
    """Any number of processes may run it at once. A batch whose answer is lost is sent again."""
    until = time.monotonic() + EVERY_SECONDS
    _give_up_on_the_late()
    while time.monotonic() < until and (batch := _hold_a_batch()):
        held = PlayReport.objects.filter(pk__in=[report.pk for report in batch])
        try:
            with faults.noted(wire.REPORT):
                refused = client.report([_entry(report) for report in batch])
        except CallFailed as failure:
            held.update(held_until=None)
            if not isinstance(failure, client.Throttled):
                return
            time.sleep(_PAUSE_SECONDS)
        else:
            with transaction.atomic():
                held.delete()
                _count(Undelivered.Cause.REFUSED, len(refused))


def undelivered(since: date = date.min) -> dict[str, int]:
    """By cause."""
    sums = Undelivered.objects.filter(date__gte=since).values_list("cause").annotate(Sum("count"))
    return dict.fromkeys(Undelivered.Cause.values, 0) | dict(sums)


def _free() -> QuerySet[PlayReport]:
    return PlayReport.objects.filter(Q(held_until=None) | Q(held_until__lt=timezone.now()))


def _hold_a_batch() -> list[PlayReport]:
    now = timezone.now()
    ready = _free().filter(at__range=(now - _OLDEST, now - _YOUNGEST))
    if not ready.exists():  # as a rule, and then SQLite's one writer is not taken
        return []
    with transaction.atomic():
        batch = list(ready.select_for_update(skip_locked=True).order_by("at", "pk")[: wire.MOST_REPORTS])
        PlayReport.objects.filter(pk__in=[report.pk for report in batch]).update(held_until=now + _HELD_FOR)
    return batch


def _give_up_on_the_late() -> None:
    late = _free().filter(at__lt=timezone.now() - _OLDEST)
    if late.exists():
        with transaction.atomic():
            _count(Undelivered.Cause.LATE, late.delete()[0])


def _count(cause: Undelivered.Cause, reports: int) -> None:
    if reports:
        logger.warning("%d reports of play were not delivered: %s", reports, cause.value)
        row, _ = Undelivered.objects.get_or_create(date=timezone.localdate(), cause=cause)
        Undelivered.objects.filter(pk=row.pk).update(count=F("count") + reports)


def _entry(report: PlayReport) -> dict[str, object]:
    at = int(report.at.timestamp())
    return {"si": report.session, "bt": int(report.coming), "ot": at, "ct": 0, "pi": report.pi}
