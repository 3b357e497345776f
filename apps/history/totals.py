"""The sums that are kept beside the hands: what a part adds to them, and adding it."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from typing import Any, TypeAlias
from zoneinfo import ZoneInfo

from django.db.models import Model

from apps.common import sql
from apps.history.models import ALL_TIME, MatchTotal, Part, RankingTotal, RoleTotal, RoomKind

Total: TypeAlias = MatchTotal | RoleTotal | RankingTotal

KINDS: tuple[type[Total], ...] = (MatchTotal, RoleTotal, RankingTotal)
_ADDING: dict[type[Model], str] = {kind: sql.upserting(kind, kind.KEY, kind.SUMS) for kind in KINDS}
BEIJING = ZoneInfo("Asia/Shanghai")


def week_of(moment: datetime) -> date:
    day = moment.astimezone(BEIJING).date()
    return day - timedelta(days=day.weekday())


def totals_of(part: Part) -> Iterator[Total]:
    hand = part.hand
    sums = {"hands": 1, "wins": int(part.score > 0), "score": part.score}
    yield MatchTotal(
        room_id=hand.room_id,
        key=part.key,
        nickname=part.nickname,
        room_code=hand.room_code,
        room_kind=hand.room_kind,
        game=hand.game,
        stake=hand.stake,
        ended_at=hand.ended_at,
        coins=part.coins,
        **sums,
    )
    if part.player_id is None:
        return
    yield RoleTotal(
        player_id=part.player_id,
        game=hand.game,
        practice=hand.room_kind == RoomKind.PRACTICE,
        role=part.role,
        flights=int(part.fled),
        **sums,
    )
    if hand.room_kind == RoomKind.PUBLIC and hand.counted:
        for period in (week_of(hand.ended_at), ALL_TIME):
            yield RankingTotal(player_id=part.player_id, period=period, **sums)


def key_of(total: Total) -> tuple[Any, ...]:
    return tuple(getattr(total, name) for name in total.KEY)


def add(totals: Iterable[Total], along_with: Iterable[Model] = ()) -> None:
    """Add each to its stored row, or store it. Their keys must differ."""
    # In key order, so that two transactions never hold each other's rows.
    ordered = sorted(totals, key=lambda total: (KINDS.index(type(total)), key_of(total)))
    sql.insert([*along_with, *ordered], _ADDING)
