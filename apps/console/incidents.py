"""A table's log as support reads it: who came, dropped or ran out of time, and when we were down.

It names no card and no move, so it is safe to show while a hand is in play.
"""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

import msgspec
from django.db.models import Q

from apps.tables import log
from apps.tables.core import events as e
from apps.tables.models import Entry

_PARTINGS = {
    "left": "离开",
    "removed": "被房主请出",
    "fled": "逃跑离座",
    "offline": "因断线离座",
    "dozed": "因长时间没有操作离座",
    "broke": "因金币不够离座",
    "daily_cap": "因今天的金币输赢到了上限离座",
}
_CLOSURES = {"finished": "打完了", "dissolved": "被解散", "idle": "太久没有开局", "abandoned": "人都走了"}


class Incident(NamedTuple):
    at: datetime
    hand_id: str
    who: str
    what: str


def incidents(room_id: int, start: datetime, end: datetime) -> Iterator[Incident]:
    since, until = start.timestamp() * 1000, end.timestamp() * 1000
    wanted = Q(at__gte=since) | Q(events__contains='"Sat"')  # those who sat down earlier need their names
    entries = Entry.objects.filter(wanted, room_id=room_id, at__lt=until).order_by("seq")
    reader = _Reader()
    for at, stored in entries.values_list("at", "events").iterator():
        moment = datetime.fromtimestamp(at / 1000, UTC)
        try:
            events = log.read_events(stored)
        except msgspec.DecodeError:
            yield Incident(moment, reader.hand_id, "", "这条记录损坏了")
            continue
        for event in events:
            what = reader.of_a_seat(event, at) or reader.of_the_table(event)
            if what and at >= since:
                yield Incident(moment, reader.hand_id, reader.names.get(getattr(event, "seat", -1), ""), what)
            if isinstance(event, e.HandEnded):
                reader.hand_id = ""


class _Reader:
    def __init__(self) -> None:
        self.hand_id = ""
        self.names: dict[int, str] = {}
        self._online: set[int] = set()
        self._dropped_at: dict[int, int] = {}

    def of_a_seat(self, event: e.Event, at: int) -> str | None:
        match event:
            case e.Sat(seat=seat, occupant=occupant):
                self.names[seat] = (
                    f"{occupant.person.nickname}（{occupant.person.id if occupant.human else '机器人'}）"
                )
                self._online.discard(seat)
                self._dropped_at.pop(seat, None)
                return "入座"
            case e.Stood():
                return _PARTINGS[event.reason]
            case e.PresenceChanged():
                return self._presence(event, at)
            case e.Moved(by="clock"):
                return "超时，系统代打"
            case e.Readied(by_clock=True):
                return "超时，系统代为准备"
            case e.AutoSet(on=True):
                return "因超时进入托管" if event.by_clock else "进入托管"
            case e.AutoSet():
                return "取消托管"
        return None

    def of_the_table(self, event: e.Event) -> str | None:
        match event:
            case e.Dealt():
                self.hand_id = event.hand_id
                return "发牌"
            case e.HandEnded():
                return f"本局结束：{event.result.summary}"
            case e.Graced():
                return f"我方服务中断 {(event.ended - event.began) // 1000} 秒，各项时限已顺延"
            case e.Paused():
                return "暂停"
            case e.Resumed():
                return "继续"
            case e.Unseated():
                return f"被请离座位，托管打完本局：{event.reason}"
            case e.Closed():
                return f"房间结束：{_CLOSURES[event.reason]}"
        return None

    def _presence(self, event: e.PresenceChanged, at: int) -> str | None:
        if not event.servers:
            self._online.discard(event.seat)
            self._dropped_at[event.seat] = at
            return "断线"
        if event.seat in self._online:
            return None  # a second tab
        self._online.add(event.seat)
        dropped_at = self._dropped_at.pop(event.seat, None)
        return "上线" if dropped_at is None else f"重新连上，断了 {(at - dropped_at) // 1000} 秒"
