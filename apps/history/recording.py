"""How a hand enters the history."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from django.db import transaction

from apps.history import totals
from apps.history.models import Part, PlayedHand


@dataclass(frozen=True, slots=True)
class Participant:
    player_id: int | None  # None is a bot
    nickname: str
    key: int  # the player's id or a bot's negative one: seats change hands during a match


@dataclass(frozen=True, slots=True)
class FinishedHand:
    hand_id: str
    room_id: int
    room_code: str
    room_kind: str
    number: int
    record: dict[str, Any]  # with its shuffle; it stops mid-hand unless the hand was played
    ending: Literal["played", "fled", "dissolved", "thrown_in"]
    fled: int | None
    seats: tuple[Participant, ...]
    scores: tuple[int, ...]
    roles: tuple[str, ...]
    counted: bool  # whether the scores went to the players' points
    stake: int
    tax_percent: int
    coins: tuple[int, ...]  # after tax; this and `taxes` are empty off coin tables
    taxes: tuple[int, ...]
    ended_at: datetime
    fees: tuple[int, ...] = ()  # empty unless the table charges one; `coins` are after it
    capped: bool = False


@transaction.atomic(savepoint=False)
def record_hand(hand: FinishedHand) -> None:
    """It touches rows of this room and its players only. A repeated id is an IntegrityError."""
    played = {
        "id": hand.hand_id,
        "room_id": hand.room_id,
        "room_code": hand.room_code,
        "room_kind": hand.room_kind,
        "game": hand.record["game"],
        "number": hand.number,
        "ending": hand.ending,
        "counted": hand.counted,
        "stake": hand.stake,
        "tax_percent": hand.tax_percent,
        "ended_at": hand.ended_at,
        "record": hand.record,
    }
    parts = [
        {
            "hand_id": hand.hand_id,
            "seat": seat,
            "player_id": who.player_id,
            "key": who.key,
            "nickname": who.nickname,
            "role": hand.roles[seat],
            "score": hand.scores[seat],
            "coins": hand.coins[seat] if hand.coins else 0,
            "tax": hand.taxes[seat] if hand.taxes else 0,
            "fee": hand.fees[seat] if hand.fees else 0,
            "capped": hand.capped,
            "fled": seat == hand.fled,
            "room_id": hand.room_id,
            "game": played["game"],
            "ended_at": hand.ended_at,
        }
        for seat, who in enumerate(hand.seats)
    ]
    totals.add(totals.totals_of(played, parts), along_with={PlayedHand: [played], Part: parts})
