"""An operator ends a table, whatever state its log is in."""

from django.db import DatabaseError, InterfaceError, transaction
from django.db.models import Sum
from django.utils import timezone
from msgspec.structs import replace

from apps.accounts.models import Player
from apps.common.refusal import Refusal
from apps.common.sql import as_json
from apps.common.trail import record_change
from apps.rooms.models import Room
from apps.tables import door, log, world
from apps.tables.core.commands import Dissolve
from apps.tables.core.events import Closed
from apps.tables.core.state import Setup, Table, Terms, new_table
from apps.tables.models import Head, Sitter
from apps.wallet import room_cards
from apps.wallet.balances import lock_wallets
from apps.wallet.ledger import Origin
from apps.wallet.models import Account, Entry


def read_table(head: Head) -> Table | None:
    """None if its log cannot be folded as far as the head."""
    try:
        table = log.load(head.pk)
    except (DatabaseError, InterfaceError):
        raise
    except Exception:  # a damaged log can fail anywhere in the rules
        return None
    return table if table.seq >= head.seq else None


@transaction.atomic
def dissolve(room_id: int, operator: Player, reason: str) -> None:
    head = Head.objects.select_for_update(no_key=True).get(pk=room_id)
    if not head.open:
        raise Refusal("room_closed", "这个房间已经结束了。", 410)
    if table := read_table(head):
        door.submit(room_id, Dissolve(), table)
    else:
        _return_cards(head.room)
        _close_unread(head)
    record_change(
        operator, "解散牌桌", head.room, {"状态": "在开" if table else "记录损坏"}, {"状态": "已解散"}, reason
    )


def _return_cards(room: Room) -> None:
    """The ledger knows what the room still holds."""
    entries = Entry.objects.filter(transfer__room_id=room.pk, account=Account.RESERVED)
    held = dict(entries.values_list("player_id").annotate(Sum("amount")))
    lock_wallets(held)
    for payer, cards in held.items():
        room_cards.release(f"{room.pk}:unread:{payer}", payer, cards, Origin(room.pk, room.code))


def _close_unread(head: Head) -> None:
    """End the log with the snapshot of an empty, closed table, so that loading never meets the damage."""
    room, seq = head.room, head.seq + 1
    setup = Setup(room.pk, room.code, room.kind, room.game, room.hands)  # type: ignore[arg-type]
    empty = new_table(setup, Terms(room.get_kind_display(), room.options), world.new_seed())
    row = log.Row(
        room_id=room.pk,
        seq=seq,
        at=world.now_ms(),
        events=as_json([Closed("dissolved")]),
        snapshot=as_json(replace(empty, seq=seq, closed="dissolved")),
        open=False,
        due_at=None,
        servers="",
        vacancies=0,
    )
    log.append([row])
    Sitter.objects.filter(room=room).delete()
    Room.objects.filter(pk=room.pk).update(closed_at=timezone.now())
