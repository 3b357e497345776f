"""The one way that points, coins and room cards move."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from apps.common import sql
from apps.common.refusal import Refusal
from apps.wallet.balances import lock_wallets
from apps.wallet.models import Account, Entry, Kind, Unit, Wallet

_OVERWRITING = sql.upserting(Wallet, ["player_id"])


class LedgerError(Exception):
    """The caller asked for something that can never be right."""


@dataclass(frozen=True)
class Origin:
    """What a statement's line links to."""

    room_id: int | None = None
    room_code: str = ""
    hand_id: str = ""
    order_no: str = ""


class Leg(NamedTuple):
    account: Account
    unit: Unit
    amount: int
    player_id: int | None = None  # None in the house's accounts


def post(kind: Kind, key: str, legs: Iterable[Leg], origin: Origin | None = None, note: str = "") -> bool:
    """Make a transfer, and say whether this call made it: a repeat, or one of nothing, changes nothing.

    A Refusal or LedgerError comes before anything is written, and leaves the caller's transaction usable.
    """
    moving = [leg for leg in legs if leg.amount]
    _check_balanced(moving)
    if not moving:
        return False
    with transaction.atomic(savepoint=False):
        # A concurrent repeat waits here for the same wallets, and then finds the key.
        wallets = lock_wallets(leg.player_id for leg in moving if leg.player_id is not None)
        now, balances = timezone.now(), [_apply(leg, wallets) for leg in moving]
        overdraft = next(filter(None, map(_overdraft, moving, balances)), None)
        if not overdraft and (transfer_id := _claim(kind, key, origin or Origin(), note, now)):
            entries = [
                dict(leg._asdict(), transfer_id=transfer_id, balance=balance, created_at=now)
                for leg, balance in zip(moving, balances, strict=True)
            ]
            sql.insert({Entry: entries, Wallet: list(wallets.values())}, {Wallet: _OVERWRITING})
            return True
        earlier = _legs_of(kind, key)
    if overdraft and not earlier:
        raise overdraft
    if Counter(earlier) != Counter(moving):
        raise LedgerError(f"{kind} {key!r} was already posted with other amounts")
    return False


def between(house: Account, player_id: int, unit: Unit, amount: int) -> list[Leg]:
    """`amount` from one of the house's accounts to a player, or the other way if it is negative."""
    return [Leg(house, unit, -amount), Leg(Account.PLAYER, unit, amount, player_id)]


def count(cards: int) -> int:
    """For a movement whose name gives its direction."""
    if cards < 0:
        raise LedgerError(f"cannot move {cards} cards")
    return cards


def too_few_cards(needed: int, held: int) -> Refusal:
    figures = {"needed": needed, "held": held, "missing": needed - held}
    return Refusal("not_enough_cards", f"房卡不够：需要 {needed} 张，现有 {held} 张", 402, details=figures)


def balance_field(account: str, unit: str) -> str:
    """Where a wallet keeps the balance of one of its accounts."""
    return "reserved" if account == Account.RESERVED else str(unit)


def _check_balanced(legs: list[Leg]) -> None:
    if any(type(leg.amount) is not int for leg in legs):
        raise LedgerError(f"amounts are whole numbers: {legs}")
    if any(sum(leg.amount for leg in legs if leg.unit == unit) for unit in {leg.unit for leg in legs}):
        raise LedgerError(f"the legs do not sum to zero: {legs}")


def _legs_of(kind: Kind, key: str) -> list[tuple[str, str, int, int | None]]:
    entries = Entry.objects.filter(transfer__kind=kind, transfer__key=key)
    return list(entries.values_list("account", "unit", "amount", "player_id"))


def _apply(leg: Leg, wallets: dict[int, sql.Values]) -> int | None:
    """The player's balance after the leg, with the wallet changed in memory only."""
    if leg.player_id is None:
        return None
    wallet, field = wallets[leg.player_id], balance_field(leg.account, leg.unit)
    wallet[field] += leg.amount
    return int(wallet[field])


def _overdraft(leg: Leg, balance: int | None) -> Exception | None:
    """Put in words what the wallet's constraints would refuse."""
    if balance is None or balance >= 0 or leg.unit == Unit.POINTS:
        return None
    needed, held = -leg.amount, balance - leg.amount
    if leg.account == Account.RESERVED:
        return LedgerError(f"player {leg.player_id} has {held} cards reserved, not {needed}")
    if leg.unit == Unit.CARDS:
        return too_few_cards(needed, held)
    return Refusal("not_enough_coins", f"金币不够：需要 {needed}，现有 {held}")


def _claim(kind: Kind, key: str, origin: Origin, note: str, now: datetime) -> int | None:
    """The id of a new transfer, or None if its key is taken."""
    made = sql.rows(
        'INSERT INTO wallet_transfer (kind, "key", room_id, room_code, hand_id, order_no, note, created_at)'
        ' VALUES (%s, %s, %s, %s, %s, %s, %s, %s) ON CONFLICT (kind, "key") DO NOTHING RETURNING id',
        *(str(kind), key, origin.room_id, origin.room_code, origin.hand_id, origin.order_no, note),
        sql.stored_time(now),
    )
    return made[0][0] if made else None
