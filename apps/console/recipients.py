"""Whom a compensation is for: those who sat in a span of time, or a pasted list."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import datetime
from itertools import chain, groupby
from operator import itemgetter

import msgspec
from django.db.models import Q

from apps.common.refusal import Refusal
from apps.rooms.models import Room
from apps.tables import log
from apps.tables.core.events import Sat, Stood
from apps.tables.models import Entry, Pack

_FILLER = re.compile(r"(?:玩家)?id|[和与及]", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+(?:(?:[.-]|(?<=E)\+)\d[^\W_]*)*")  # a range, a date or 1.02E+3 is one word
_WHOLE_NUMBER = re.compile(r"([0-9]{1,18})(?:\.0+)?")  # a spreadsheet may add decimals
_ORDINAL = re.compile(r"^\s*\(?([0-9]+)(?:[、)]|\.(?![0-9]))(?=[^0-9\n]*[0-9]+[^0-9\n]*$)", re.MULTILINE)
_THOUSANDS = re.compile(r"(?<![0-9,])[0-9]{1,2}(?:,[0-9]{3})+(?![0-9,])|\b[0-9]{1,3} 0[0-9]{2}\b")


def seated_between(since: datetime, until: datetime) -> set[int]:
    """Everybody who held a seat at any moment of the span, connected or not."""
    start, end = since.timestamp() * 1000, until.timestamp() * 1000
    rooms = Room.objects.filter(created_at__lt=until).exclude(closed_at__lt=since)
    comings_and_goings = Q(events__contains='"Sat"') | Q(events__contains='"Stood"', at__lt=start)
    entries = Entry.objects.filter(comings_and_goings, room_id__in=rooms.values("pk"), at__lt=end)
    rows = entries.order_by("room_id", "seq").values_list("room_id", "at", "events")
    packed = set(Pack.objects.filter(room_id__in=rooms.values("pk")).values_list("room_id", flat=True))
    unpacked = (row for row in rows.iterator() if row[0] not in packed)
    found: set[int] = set()
    for _, of_a_room in groupby(chain(unpacked, _packed_rows(packed, end)), itemgetter(0)):
        seats: dict[int, int] = {}
        for _, at, stored in of_a_room:
            try:
                events = log.read_events(stored)
            except msgspec.DecodeError:
                continue  # one damaged entry must not cost everybody else their compensation
            for event in events:
                if isinstance(event, Sat) and event.occupant.human and at >= start:
                    found.add(event.occupant.person.id)
                elif isinstance(event, Sat) and event.occupant.human:
                    seats[event.seat] = event.occupant.person.id
                elif isinstance(event, Stood) and at < start:
                    seats.pop(event.seat, None)
        found.update(seats.values())
    return found


def _packed_rows(room_ids: set[int], end: float) -> Iterator[tuple[int, int, str]]:
    for room_id in room_ids:
        for _, at, events, _ in log.lines_of(room_id):
            if at < end and ('"Sat"' in events or '"Stood"' in events):
                yield room_id, at, events


def ids_in(pasted: str) -> set[int]:
    """However they are separated. Words without digits, such as a heading or a name, are passed over."""
    lines = unicodedata.normalize("NFKC", pasted).splitlines()
    text = _without_numbering("\n".join(lines))
    if grouped := _THOUSANDS.search(text):
        raise _unclear(grouped[0], "是一个 ID 还是几个？是一个请连着写，是几个请每行写一个。")
    ids = set()
    for word in _WORD.findall(_FILLER.sub(" ", text)):
        if number := _WHOLE_NUMBER.fullmatch(word):
            ids.add(int(number[1]))
        elif re.search(r"\d", word):
            raise _unclear(word, "不像一个玩家 ID。请删掉它，或者把其中的 ID 用空格或换行隔开。")
    return ids


def _without_numbering(text: str) -> str:
    """In a list that runs "1. 1023", "2. 1057", the first numbers are no players."""
    ordinals = _ORDINAL.findall(text)
    return _ORDINAL.sub(" ", text) if ordinals[1:] and ordinals == _counting(len(ordinals)) else text


def _counting(last: int) -> list[str]:
    return [str(number) for number in range(1, last + 1)]


def _unclear(word: str, question: str) -> Refusal:
    return Refusal("unclear_ids", f"“{word[:40]}”{question}", 400)
