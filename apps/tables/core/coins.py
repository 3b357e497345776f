"""What a hand's scores move at a coin table."""

from collections.abc import Sequence


def settle(
    scores: Sequence[int], holdings: Sequence[int], stake: int, tax_percent: int
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Each seat's change after tax, and its tax. What rounding leaves over is the house's."""
    capped = [min(abs(score) * stake, held) for score, held in zip(scores, holdings, strict=True)]
    losses = [amount if score < 0 else 0 for score, amount in zip(scores, capped, strict=True)]
    wins = [amount if score > 0 else 0 for score, amount in zip(scores, capped, strict=True)]
    losses = _scaled_down(losses, sum(wins))
    wins = _scaled_down(wins, sum(losses))
    taxes = tuple(win * tax_percent // 100 for win in wins)
    return tuple(win - tax - loss for win, tax, loss in zip(wins, taxes, losses, strict=True)), taxes


def _scaled_down(amounts: list[int], limit: int) -> list[int]:
    total = sum(amounts)
    return amounts if total <= limit else [amount * limit // total for amount in amounts]
