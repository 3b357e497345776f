"""Hands whose cards others have yet to play. Until then the history gives their scores and nothing else."""

from collections.abc import Iterable
from typing import cast

from django.dispatch import Signal

from apps.common.refusal import Refusal
from apps.history.models import PlayedHand

seals_sought = Signal()  # room_ids: a receiver returns those whose hands are sealed


def sealed_among(room_ids: Iterable[int]) -> set[int]:
    answers = seals_sought.send(PlayedHand, room_ids=room_ids)
    return {room_id for _, rooms in answers for room_id in cast(Iterable[int], rooms)}


def require_open(hand: PlayedHand) -> None:
    if sealed_among([hand.room_id]):
        raise sealed()


def sealed() -> Refusal:
    return Refusal("sealed", "别人还在打这副牌。过了晚上 12 点，就能看回放、复盘和验牌了。", 403)
