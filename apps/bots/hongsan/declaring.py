"""Rules of thumb for 亮3, 扎股 and 认输."""

from apps.bots.hongsan.groups import (
    BIT,
    BLACK_CARDS,
    PAIRED,
    QUADRUPLED,
    RED_CARDS,
    RED_ROCKET,
    ROCKET,
    TRIPLED,
)

P = dict(stake=0, show=0, showd=0, lone=0, extra=3, concede=-99, last=0)  # noqa: C408

_SINGLES = (-1.0, -1, -1, -0.9, -0.8, -0.7, -0.6, -0.5, -0.4, -0.3, -0.1, 0.1, 0.4, 0.7, 1, 1.4)
_PAIRS = (-0.9, -0.8, -0.7, -0.6, -0.5, -0.4, -0.3, -0.2, 0, 0.2, 0.4, 0.6, 0.8, 1.4)
_WORTH = {
    **{1 << at: worth for at, worth in enumerate(_SINGLES)},
    **{1 << PAIRED + at: worth for at, worth in enumerate(_PAIRS)},
    **{1 << TRIPLED + at: 1.2 + at / 30 for at in range(13)},
    **{1 << QUADRUPLED + at: 1.8 for at in range(13)},
    RED_ROCKET: 2,
    ROCKET: 2.4,
}


def strength(groups: int) -> float:
    """Roughly the leads that a hand wins less those that it needs."""
    total = 0.0
    while groups:
        group = groups & -groups
        total += _WORTH[group]
        groups ^= group
    return total


def usual_declaration(cards: int, groups: int, seats: int) -> int | None:
    """The cards to show, with 亮3 or 扎股 as the hand's side has it, or None to pass."""
    reds, count = cards & RED_CARDS, strength(groups)
    needed = threshold(reds, seats)
    if count < needed:
        return None
    return reds | (cards & BLACK_CARDS if count >= needed + P["extra"] / 2 else 0)


def threshold(reds: int, seats: int) -> float:
    if not reds:
        return P["stake"] / 2 - 1
    if reds == RED_CARDS:
        return P["lone"] / 2
    return (P["showd"] if seats == 5 and reds == BIT["D3"] else P["show"]) / 2 - 1
