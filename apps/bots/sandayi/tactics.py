"""Rules of thumb for playing a card. `normal` plays by them, and so does every seat in a playout.

`out` is every card that the player has not seen go: the others' hands and, for a defender, the buried cards.
`voids` holds the suits that the opponents have shown themselves to be out of.
"""

from apps.bots.sandayi.bits import (
    BEATERS,
    BIG_TRUMPS,
    BLANKS,
    FIVES,
    POINTS,
    SIDE_SUITS,
    SIDES,
    TENS,
    TRUMPS,
    highest,
)

P = dict(a=1, b=1, c=2, d=1, e=3, f=5, g=1, h=0, i=1, j=1, k=0, l=3, m=0, n=0, o=0, p=0, q=0, r=0)  # noqa: C408


def masters(hand: int, out: int) -> int:
    """The side cards that nothing left in their suit beats."""
    found = 0
    for suit in SIDE_SUITS:
        found |= hand & suit & -(1 << (out & suit).bit_length())
    return found


def cheapest(cards: int) -> int:
    """The lowest card, sparing points."""
    cards = cards & BLANKS or cards & FIVES or cards
    return cards & -cards


def richest(cards: int) -> int:
    """The card that banks most points, or else the lowest."""
    cards = cards & TENS or cards & FIVES or cards
    return cards & -cards


def discard(hand: int, out: int) -> int:
    """A worthless card from the shortest side suit, to be able to trump it sooner."""
    side = hand & SIDES
    spare = side & BLANKS
    if not spare:
        return cheapest(side & FIVES or hand & BLANKS & ~BIG_TRUMPS or side or hand)
    spare = spare & ~masters(hand, out) or spare
    shortest, fewest = 0, 99
    for suit in SIDE_SUITS:
        if spare & suit and (length := (hand & suit).bit_count()) < fewest:
            shortest, fewest = spare & suit, length
    return shortest & -shortest


def declarer_leads(hand: int, out: int, voids: int) -> int:
    trumps, theirs, side = hand & TRUMPS, out & TRUMPS, hand & SIDES
    winners = masters(hand, out)
    if not theirs:
        return highest(winners) or cheapest(side or trumps)
    top = trumps & -(1 << theirs.bit_length())
    if P["a"] and (safe := winners & ~voids & (BLANKS if P["a"] == 2 else -1)):
        return highest(safe)
    if top.bit_count() >= P["c"] or (top and theirs.bit_count() <= P["l"] and trumps != top & -top):
        return top & -top
    losers = side & ~winners & BLANKS
    if P["b"] and losers & ~voids:
        return highest(losers & ~voids) if P["m"] else cheapest(losers & ~voids)
    if trumps.bit_count() > P["d"] and (small := trumps & BLANKS & ~top):
        if P["n"] == 1:
            return highest(small & ~BIG_TRUMPS) or cheapest(small)
        if P["n"] == 2:
            return highest(small)
        return cheapest(small)
    return highest(winners) or cheapest(side or trumps)


def defender_leads(hand: int, out: int, voids: int) -> int:
    side = hand & SIDES
    if not side:
        return cheapest(hand)
    winners = masters(hand, out)
    if voids & TRUMPS:
        return richest(winners or side & voids) or cheapest(side)
    if P["g"] and winners & ~voids:
        return highest(winners & ~voids)
    if P["i"] and side & voids & BLANKS:
        return cheapest(side & voids)
    return discard(hand, out)


def declarer_follows(hand: int, out: int, voids: int, suit: int, best: int, pot: int, last: bool) -> int:
    following = hand & suit
    winning = (following or hand) & BEATERS[best]
    if not winning:
        return cheapest(following) if following else discard(hand, out)
    if following and suit != TRUMPS:
        if last:
            return richest(winning)
        top = highest(winning)
        return top if top > out & suit and not suit & voids else cheapest(winning & BLANKS or following)
    if last:
        if not following and not pot and P["h"] and (loser := hand & SIDES & ~masters(hand, out)):
            return richest(loser) if P["h"] == 2 and False else cheapest(loser)
        return richest(winning)
    if not following and not (suit & voids and out & TRUMPS):
        return richest(winning) if (out & suit).bit_count() >= P["e"] else cheapest(winning)
    top = winning & -(1 << (out & TRUMPS).bit_length())
    if top and pot >= P["f"]:
        return top & -top
    if P["o"] and (over := winning & -(1 << (out & TRUMPS & POINTS).bit_length())):
        return cheapest(over)
    return cheapest(winning)


def defender_follows(
    hand: int, out: int, voids: int, suit: int, best: int, pot: int, ours: bool, waiting: int
) -> int:
    """After the declarer. `ours`: a partner holds the trick. `waiting`: the partners yet to play."""
    following = hand & suit
    if ours:
        return feed(hand, out, following)
    if winning := (following or hand) & BEATERS[best]:
        if winning & POINTS or pot or not winning & -winning & BIG_TRUMPS or P["j"] == 0:
            return richest(winning)
        if (P["j"] == 1 and (out & POINTS) and waiting) or (P["j"] == 2 and winning & winning - 1):
            return richest(winning)
    if waiting and P["k"] and (out & suit & BEATERS[best]).bit_count() * waiting >= P["k"]:
        return feed(hand, out, following)
    return cheapest(following) if following else discard(hand, out)


def defender_precedes(hand: int, out: int, voids: int, suit: int, best: int, pot: int) -> int:
    """Before the declarer, so a partner holds the trick for now."""
    following = hand & suit
    threats = out & BEATERS[best] & ~voids & (TRUMPS if suit & voids else suit)
    if not threats:
        if (
            P["p"]
            and not suit & voids
            and suit != TRUMPS
            and (out & suit).bit_count() < P["p"]
            and not voids & TRUMPS
        ):
            return cheapest(following) if following else discard(hand, out)
        return feed(hand, out, following)
    if not following:
        if P["q"] and (ruffs := hand & BEATERS[best] & BLANKS & ~BIG_TRUMPS) and pot >= P["q"] - 1:
            return highest(ruffs)
        return discard(hand, out)
    top = highest(following)
    if top > threats and (pot or suit != TRUMPS):
        return top
    return cheapest(following)


def feed(hand: int, out: int, following: int) -> int:
    """Give a winning partner points, and no trump unless there is nothing else."""
    if following:
        return richest(following)
    return richest(hand & SIDES & POINTS) or (discard(hand, out) if hand & SIDES else richest(hand))
