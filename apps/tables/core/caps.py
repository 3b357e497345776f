"""How many coins a seat may still win or lose, under the caps on a hand and on a day."""

import sys

from apps.tables.core.state import Seat, Terms

_NO_CAP = sys.maxsize


def most_lost(seat: Seat, terms: Terms) -> int:
    """With the fee or the penalty."""
    return min(terms.cap_hand or _NO_CAP, _left_of_day(seat, terms, -seat.net_today))


def most_won(seat: Seat, terms: Terms, fee: int) -> int:
    """Before the tax and the fee. The day counts what they leave, or no winner would reach its cap."""
    left, percent_kept = _left_of_day(seat, terms, seat.net_today) + fee, 100 - terms.tax_percent
    return min(terms.cap_hand or _NO_CAP, left * 100 // percent_kept if percent_kept else _NO_CAP)


def day_is_over(net_today: int, terms: Terms) -> bool:
    return 0 < terms.cap_day <= abs(net_today)


def in_words(terms: Terms) -> str:
    """Such as 每局 500、每天 2000."""
    caps = {"每局": terms.cap_hand, "每天": terms.cap_day}
    return "、".join(f"{span} {cap}" for span, cap in caps.items() if cap)


def _left_of_day(seat: Seat, terms: Terms, used: int) -> int:
    return max(0, terms.cap_day - used) if terms.cap_day and seat.human else _NO_CAP
