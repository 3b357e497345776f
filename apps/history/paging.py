"""Pages of a list, the latest first. Each starts from a row, not an offset, so all are equally quick."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Generic, TypeVar

from django.db.models import QuerySet

from apps.common.refusal import Refusal
from apps.history.models import MatchTotal, Part

Row = TypeVar("Row", MatchTotal, Part)

PAGE_SIZE = 20
LATEST_FIRST = ("-ended_at", "-id")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TICK = timedelta(microseconds=1)
_CURSOR = re.compile("([0-9]{1,17})-([0-9]{1,18})")


@dataclass(frozen=True)
class Page(Generic[Row]):
    results: list[Row]
    next: str | None  # the `before` of the following page


def page_of(rows: QuerySet[Row], before: str) -> Page[Row]:
    if before:
        if not (cursor := _CURSOR.fullmatch(before)):
            raise Refusal("bad_page", "这一页的链接不完整，请从第一页重新看起。", 400)
        moment = _EPOCH + int(cursor[1]) * _TICK
        rows = rows.filter(ended_at__lte=moment).exclude(ended_at=moment, id__gte=int(cursor[2]))
    found = list(rows.order_by(*LATEST_FIRST)[: PAGE_SIZE + 1])
    if len(found) <= PAGE_SIZE:
        return Page(found, None)
    return Page(found[:PAGE_SIZE], cursor_at(found[PAGE_SIZE - 1]))


def cursor_at(row: MatchTotal | Part) -> str:
    return f"{(row.ended_at - _EPOCH) // _TICK}-{row.pk}"
