"""Who may sit at, watch or manage a club's table. Every way in asks this, under the table's lock."""

from django.db.models import Q
from django.dispatch import receiver
from django.utils import timezone

from apps.clubs import access
from apps.clubs.models import Club, ClubTable
from apps.common.refusal import Refusal
from apps.rooms.models import Room
from apps.tables import signals
from apps.tables.core.state import Table


def in_a_club(table: Table) -> bool:
    """It takes no query, so that other tables pay nothing for clubs."""
    return table.setup.kind == Room.Kind.CLUB


def why_shut(club: Club) -> Refusal | None:
    """Why no match may begin. Needs the club's owner."""
    if club.closed_at:
        return Refusal("club_closed", "这个亲友圈已经解散了。", 410)
    if club.suspended_at:
        return access.suspended()
    if not club.owner.is_active or club.owner.banned_at:
        return Refusal("club_suspended", "圈主的账号已被停用，暂时不能开桌。", 403)
    return Refusal("club_paused", "亲友圈暂停开桌了，请等圈主恢复。") if club.paused else None


@receiver(signals.question)
def answer(table: Table, player_id: int, wish: signals.Wish, **_: object) -> bool:
    if not in_a_club(table):
        return False
    if wish == "sit" and any(person.id == player_id for person in table.held.values()):
        return True  # a removed member's seat is not held
    ours = ClubTable.objects.select_related("club__owner").get(pk=table.setup.room_id)
    member = ours.club.members.admitted().filter(player=player_id).first()
    if wish == "manage":
        return bool(member and member.manages)
    if member is None:
        raise access.members_only()
    if wish == "sit":
        _require_welcome(ours, table, player_id)
    return True


def _require_welcome(ours: ClubTable, table: Table, player_id: int) -> None:
    if not table.started and (refusal := why_shut(ours.club)):
        raise refusal
    there = {seat.person.id for seat in table.humans.values()} | {person.id for person in table.held.values()}
    awaited = set() if table.started else set(awaited_at(ours)) - there
    if player_id not in awaited and 0 < len(table.free_seats) <= len(awaited):
        raise Refusal("seats_kept", "这一桌的空位给上一场的人留着，请换一桌。")
    pair = Q(first=player_id, second__in=there) | Q(second=player_id, first__in=there)
    if there and ours.club.pairs.filter(pair).exists():
        raise Refusal("kept_apart", "按圈里的安排，你不能坐这一桌，请换一桌。", 403)


def awaited_at(ours: ClubTable) -> list[int]:
    """Those for whom a rematch still keeps seats."""
    return list(ours.kept_for) if ours.kept_until and ours.kept_until > timezone.now() else []
