"""A bill's dates and amounts, as WeChat writes them and as a spreadsheet writes them again.

Each raises ValueError with the cause, in Chinese.
"""

import re
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Any

from dateutil import parser

_YEAR_FIRST = re.compile(r"(\d{4})\s*[-/.年]\s*(\d{1,2})\s*[-/.月]\s*(\d{1,2})(?!\d)|(20\d\d)(\d\d)(\d\d)")
_DAY_COUNT = re.compile(r"(\d{5})([.,]\d+)?")  # a cell whose date format was lost
_EXCEL_EPOCH = date(1899, 12, 30)
_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_GROUPED_BY_POINTS = re.compile(r"[1-9]\d{0,2}(\.\d{3})+,\d+")
_NUMBER = re.compile(r"(\d{1,12}(\.\d*)?|\.\d+)([Ee][-+]?0?\d)?")
_FIX = "请把这一列设成 2024-03-15 10:30 的样子再保存"


def day_of(text: str) -> date:
    day = _day(text)
    if not 2013 <= day.year < 2100:
        raise ValueError(f"不像是交易的日期，{_FIX}")
    return day


def _day(text: str) -> date:
    if count := _DAY_COUNT.fullmatch(text):
        return _EXCEL_EPOCH + timedelta(days=int(count[1]))
    try:
        if match := _YEAR_FIRST.match(text):
            return date(*(int(part) for part in match.groups() if part))
        readings = _readings(re.sub("[上下]午", " ", text))
    except (ValueError, OverflowError):
        raise ValueError(f"不是日期，{_FIX}") from None
    if len(readings) > 1:
        raise ValueError(f"看不出是哪年哪月哪日，{_FIX}")
    return readings.pop()


def _readings(text: str) -> set[date]:
    """The days that this could mean. What the text leaves out differs between them too."""
    ways: list[dict[str, Any]] = [
        {"default": datetime(2001, 1, 1, tzinfo=UTC)},
        {"default": datetime(2002, 3, 3, tzinfo=UTC), "dayfirst": True},
        {"default": datetime(2003, 5, 5, tzinfo=UTC), "yearfirst": True},
    ]
    return {parser.parse(text, ignoretz=True, **way).date() for way in ways}


def fen_of(text: str) -> int:
    """Yuan as fen, without its sign: some exports write refunds as negative."""
    plain = re.sub(r"[\s¥元'’]|CNY|RMB", "", text).strip("-+−()")
    if _GROUPED.fullmatch(plain):
        plain = plain.replace(",", "")
    elif _GROUPED_BY_POINTS.fullmatch(plain):
        plain = plain.replace(".", "")
    plain = plain.replace(",", ".")
    if not _NUMBER.fullmatch(plain):
        raise ValueError("不是金额")
    fen = Decimal(plain) * 100
    if abs(fen - round(fen)) > Decimal("1e-6"):  # a spreadsheet's floating point may leave a tail
        raise ValueError("不是以元为单位、精确到分的金额")
    if fen >= 10**13:
        raise ValueError("大得不像是金额")
    return round(fen)
