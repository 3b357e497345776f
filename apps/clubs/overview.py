"""What a club's page shows. It takes three queries, however many the clubs, tables and members."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import F, OuterRef, Q, QuerySet, Value

from apps.clubs import cards, gate, limits, membership, seating
from apps.clubs.models import MANAGING, Club, ClubTable, Member, Preset, Role
from apps.common.refusal import Refusal
from apps.rooms.prices import price
from apps.rules.catalog import GAMES

Shown = dict[str, Any]


@dataclass(frozen=True)
class Overview:
    tables: list[Shown]
    for_members: Shown
    for_managers: Shown
    for_the_owner: Shown

    def heading(self, role: str) -> Shown:
        """All but the tables."""
        managers = self.for_managers if role in MANAGING else {}
        return (
            self.for_members | {"role": role} | managers | (self.for_the_owner if role == Role.OWNER else {})
        )


def seen_by(member: Member) -> Shown:
    overview = of_clubs([member.club_id])[member.club_id]
    return overview.heading(member.role) | {"tables": overview.tables}


def heading_for(member: Member) -> Shown:
    return of_clubs([member.club_id])[member.club_id].heading(member.role)


def of_clubs(club_ids: Collection[int]) -> dict[int, Overview]:
    presets, tables = defaultdict(list), defaultdict(list)
    in_play = ClubTable.objects.filter(club__in=club_ids, open=True)
    for ours in in_play.annotate(code=F("room__code")).order_by("pk"):
        tables[ours.club_id].append(ours)
    # A retired one too, for its tables' sake.
    wanted = Q(club__in=club_ids, retired=False) | Q(
        pk__in={ours.preset_id for some in tables.values() for ours in some}
    )
    for preset in Preset.objects.filter(wanted).order_by("pk"):
        presets[preset.club_id].append(preset)
    clubs = cards.with_purses(with_counts(Club.objects.filter(pk__in=club_ids))).select_related("owner")
    return {club.pk: _overview(club, presets[club.pk], tables[club.pk]) for club in clubs}


def with_counts(clubs: QuerySet[Club]) -> QuerySet[Club]:
    members = Member.objects.filter(club=OuterRef("pk"))
    counted: QuerySet[Club] = clubs.annotate(
        size=cards.summed(members.admitted(), Value(1)),
        applicants=cards.summed(members.filter(role=Role.APPLICANT), Value(1)),
        playing=cards.summed(ClubTable.objects.filter(club=OuterRef("pk"), open=True), "people"),
    )
    return counted


def clubs_of(player_id: int) -> list[Shown]:
    """For a list: one query for somebody who is in no club, else three."""
    roles = dict(membership.memberships_of(player_id).values_list("club", "role"))
    if not roles:
        return []
    clubs: dict[int, Any] = cards.with_purses(with_counts(Club.objects.all())).in_bulk(roles)
    dearest: dict[int, int] = defaultdict(int)
    for preset in Preset.objects.filter(club__in=roles, club__owner=player_id, retired=False):
        dearest[preset.club_id] = max(dearest[preset.club_id], cards.table_price(preset))
    return [
        {
            "code": (club := clubs[club_id]).code,
            "name": club.name,
            "role": role,
            "playing": 0 if role == Role.APPLICANT else club.playing,
            "applicants": club.applicants if role in MANAGING else 0,
            "low_on_cards": cards.purse_of(club).is_low(dearest[club_id]),
        }
        for club_id, role in roles.items()
    ]


def _overview(club: Any, presets: list[Preset], tables: Sequence[ClubTable]) -> Overview:
    purse, shut = cards.purse_of(club), gate.why_shut(club)
    full = seating.too_many_tables() if len(tables) >= limits.MOST_TABLES else None
    by_id = {preset.pk: preset for preset in presets}
    offered = [preset for preset in presets if not preset.retired]
    for_members = {
        "code": club.code,
        "name": club.name,
        "path": club.path,
        "notice": club.notice,
        "link": f"/c/{club.link}",
        "members": club.size,
        "playing": club.playing,
        "shut": shut and shut.message,
        "heir": club.heir_id,
        "presets": [_preset(preset, shut or full or _why_unpaid(preset, purse)) for preset in offered],
    }
    for_managers = {"applicants": club.applicants, "open_door": club.open_door, "paused": club.paused}
    figures = {
        name: getattr(purse, name) for name in ("free", "reserved", "today", "days_left", "daily_limit")
    }
    low = purse.is_low(max(map(cards.table_price, offered), default=0))
    shown = [_table(ours, by_id[ours.preset_id]) for ours in tables]
    return Overview(shown, for_members, for_managers, {"cards": figures | {"low": low}})


def _why_unpaid(preset: Preset, purse: cards.Purse) -> Refusal | None:
    cost = cards.table_price(preset)
    if cost > purse.free:
        return cards.run_out()
    return cards.limit_reached() if cost and purse.exceeds_limit(cost) else None


def _preset(preset: Preset, hindrance: Refusal | None) -> Shown:
    return {
        **{
            name: getattr(preset, name)
            for name in ("id", "game", "hands", "options", "payer", "pace", "watchers", "voice")
        },
        "name": GAMES[preset.game].name,
        "seats": GAMES[preset.game].seats,
        "variations": preset.variations,
        "seat_price": price(preset.hands) if preset.split else 0,
        "table_price": cards.table_price(preset),
        "hindrance": hindrance and hindrance.message,
    }


def _table(ours: Any, preset: Preset) -> Shown:
    return {
        "code": ours.code,
        "preset": preset.pk,
        "name": GAMES[preset.game].name,
        "hands": preset.hands,
        "hand": ours.played + 1 if ours.begun else None,
        "playing": ours.begun,
        "variations": preset.variations,
        "watchers": preset.watchers,
        "seats": ours.seats,
        "held": ours.held,
        "kept_for": [] if ours.begun else gate.awaited_at(ours),
        "seat_price": ours.seat_price,
    }
