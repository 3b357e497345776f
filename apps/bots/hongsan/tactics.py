"""Rules of thumb for the play. `normal` plays by them, and so does every seat in a playout.

`hand` holds the groups that may be played now, and `turns` is how many groups the player has in all.
"""

from apps.bots.hongsan.groups import (
    BEATERS,
    BOMBS,
    PAIRED,
    PAIRS,
    PROMOTED,
    RED_ROCKET,
    ROCKET,
    SINGLES,
    SMALL_JOKER,
)

P = dict(  # noqa: C408
    cs=14,
    cp=11,
    ride=9,
    ridep=7,
    split=9,
    bomb=2,
    danger=2,
    bh=12,
    bhp=9,
    pairbias=0,
    hold=9,
    gap=0,
    fs=1,
    fo=1,
    rocket=1,
    rt=2,
    two=1,
    l2=0,
    w=9,
    wp=7,
    fh=0,
)


def lead(hand: int, turns: int, foe_size: int, friend_size: int) -> int:
    """`foe_size`: the fewest cards that an opponent holds. `friend_size`: the next seat's, if a partner's."""
    plain = hand & ~BOMBS
    if turns == 1 or not plain:
        return hand & -hand
    controls = hand & (BOMBS | SINGLES & -(1 << P["cs"]) | PAIRS & -(1 << 16 + P["cp"]))
    if P["two"] and controls and turns - controls.bit_count() <= 1 and (P["two"] == 1 or controls & plain):
        return controls & -controls
    singles, pairs = plain & SINGLES, plain & PAIRS
    if friend_size == 1 and P["fs"] and turns > P["fs"]:
        low = singles | pairs >> PAIRED
        return low & -low
    if foe_size == 1 and P["fo"]:
        if pairs:
            return pairs & -pairs
        if P["fo"] == 1:
            return 1 << singles.bit_length() >> 1
        if P["fo"] == 2:
            singles = singles & singles - 1 or singles
    single, pair = singles & -singles, pairs & -pairs
    if not single or not pair:
        return single or pair
    return pair if pair.bit_length() - PAIRED - P["pairbias"] < single.bit_length() else single


def answer(hand: int, turns: int, standing: int, friendly: bool, owner_size: int) -> int:  # noqa: C901
    """The play over `standing`, or 0 to pass. `friendly`: left alone, the lead falls to my side."""
    over = hand & BEATERS[standing]
    cheapest = over & -over
    if turns == 1 and over:
        return cheapest
    controls = hand & (BOMBS | SINGLES & -(1 << P["cs"]) | PAIRS & -(1 << 16 + P["cp"]))
    losers = turns - controls.bit_count()
    if losers <= 1 and over & controls and (not friendly or (P["rt"] and over & controls & ~BOMBS)):
        over &= controls
        return over & -over
    if friendly:
        if owner_size <= P["fh"]:
            return 0
        return cheapest & (SINGLES & (1 << P["ride"]) - 1 | PAIRS & (1 << 16 + P["ridep"]) - 1)
    urgent = owner_size <= P["danger"]
    if cheapest & ~BOMBS:
        if (
            cheapest & controls
            and not urgent
            and losers >= P["hold"]
            and standing & ((1 << P["w"]) - 1 | (1 << 16 + P["wp"]) - (1 << 16))
        ):
            return 0
        return cheapest
    if standing & SINGLES:
        halves = (hand & PAIRS) >> PAIRED & -(1 << (P["l2"] if urgent else P["split"]))
        if P["rocket"]:
            halves |= (SMALL_JOKER if hand & ROCKET else 0) | (PROMOTED if hand & RED_ROCKET else 0)
        if halves := halves & BEATERS[standing]:
            return halves & -halves
    if (
        urgent
        or losers <= P["bomb"]
        or standing & (BOMBS | SINGLES & -(1 << P["bh"]) | PAIRS & -(1 << 16 + P["bhp"]))
    ):
        return cheapest
    return 0


RIDERS = (1 << 9) - 1 | (1 << 23) - (1 << 16)
