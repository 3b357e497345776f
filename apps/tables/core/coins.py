"""What a hand's scores move at a coin table."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeAlias

from apps.tables.core import caps
from apps.tables.core.state import Table

Amounts: TypeAlias = tuple[int, ...]  # by seat
Scaling: TypeAlias = Callable[[list[int], int], list[int]]


class Settlement(NamedTuple):
    coins: Amounts = ()  # each seat's change, after its tax or fee
    taxes: Amounts = ()
    fees: Amounts = ()
    capped: bool = False


def settlement(table: Table, scores: Sequence[int]) -> Settlement:
    """Of a hand that was played out. One that stays within the caps settles as if there were none."""
    terms = table.terms
    if not terms.stake:
        return Settlement()
    fees, holdings, limits = [], [], []
    for seat, score in zip(table.occupied.values(), scores, strict=True):
        most_lost = caps.most_lost(seat, terms)
        fee = min(terms.fee, seat.coins, most_lost) if seat.human else 0
        fees.append(fee)
        holdings.append(seat.coins - fee if seat.human else terms.bot_coins)
        limits.append(caps.most_won(seat, terms, fee) if score > 0 else most_lost - fee)

    moved, taxes = settle(scores, holdings, terms.stake, terms.tax_percent)
    capped = any(abs(change) + tax > limit for change, tax, limit in zip(moved, taxes, limits, strict=True))
    if capped:
        at_risk = [min(held, limit) for held, limit in zip(holdings, limits, strict=True)]
        moved, taxes = settle(scores, at_risk, terms.stake, terms.tax_percent, _scaled_exactly)
    coins = tuple(change - fee for change, fee in zip(moved, fees, strict=True))
    return Settlement(coins, taxes, tuple(fees) if terms.fee else (), capped)


def _scaled_down(amounts: list[int], limit: int) -> list[int]:
    """What rounding leaves over is the house's."""
    total = sum(amounts)
    return amounts if total <= limit else [amount * limit // total for amount in amounts]


def _scaled_exactly(amounts: list[int], limit: int) -> list[int]:
    """Rounding the running sums, and not the shares, leaves nothing over."""
    total = sum(amounts)
    if total <= limit:
        return amounts
    marks = (running * limit // total for running in accumulate(amounts, initial=0))
    return [end - start for start, end in pairwise(marks)]


def settle(
    scores: Sequence[int],
    holdings: Sequence[int],
    stake: int,
    tax_percent: int,
    scale: Scaling = _scaled_down,
) -> tuple[Amounts, Amounts]:
    """Each seat's change after tax, and its tax."""
    owed = [min(abs(score) * stake, held) for score, held in zip(scores, holdings, strict=True)]
    losses = [amount if score < 0 else 0 for score, amount in zip(scores, owed, strict=True)]
    wins = [amount if score > 0 else 0 for score, amount in zip(scores, owed, strict=True)]
    losses = scale(losses, sum(wins))
    wins = scale(wins, sum(losses))
    taxes = tuple(win * tax_percent // 100 for win in wins)
    return tuple(win - tax - loss for win, tax, loss in zip(wins, taxes, losses, strict=True)), taxes
