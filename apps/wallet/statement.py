"""A player's entries in one unit, newest first. A page is one range of an index, however far back it is."""

from dataclasses import dataclass
from datetime import datetime
from urllib.parse import quote

from django.db.models import QuerySet

from apps.wallet.models import Account, Entry, Transfer

PAGE_SIZE = 30


@dataclass(frozen=True)
class Line:
    id: int
    at: datetime
    kind: str
    title: str
    amount: int
    balance: int  # after this line
    room_code: str
    hand_id: str
    order_no: str
    link: str  # the page of its hand, order or room, if it has one


@dataclass(frozen=True)
class Page:
    lines: list[Line]
    before: int | None  # asks for the next page; None on the last


def entries_of(player_id: int, unit: str) -> QuerySet[Entry]:
    entries = Entry.objects.filter(player_id=player_id, account=Account.PLAYER, unit=unit)
    return entries.select_related("transfer").order_by("-id")


def page_of(player_id: int, unit: str, before: int | None = None) -> Page:
    entries = entries_of(player_id, unit)
    if before is not None:
        entries = entries.filter(id__lt=before)
    found = list(entries[: PAGE_SIZE + 1])
    lines = [_line(entry) for entry in found[:PAGE_SIZE]]
    return Page(lines, lines[-1].id if len(found) > PAGE_SIZE else None)


def _line(entry: Entry) -> Line:
    transfer = entry.transfer
    return Line(
        id=entry.pk,
        at=entry.created_at,
        kind=transfer.kind,
        title=transfer.get_kind_display(),
        amount=entry.amount,
        balance=entry.balance or 0,
        room_code=transfer.room_code,
        hand_id=transfer.hand_id,
        order_no=transfer.order_no,
        link=_link(transfer),
    )


def _link(transfer: Transfer) -> str:
    if transfer.hand_id:
        return f"/hands/{transfer.hand_id}"
    if transfer.order_no:
        return f"/orders/{quote(transfer.order_no)}"
    return f"/matches/{transfer.room_id}" if transfer.room_id else ""
