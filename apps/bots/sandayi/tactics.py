"""Rules of thumb for playing a card. `normal` plays by them, and so does every seat in a playout.

`cards` are those that may be played, at least two. `out` is every card that the player has not seen go: the
others' hands and, for a defender, the buried cards.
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
    above,
    highest,
)
from apps.bots.sandayi.table import Table

_EARLY = 30  # cards not yet played
_FEW_TRUMPS = 4


def declarer_leads(table: Table, cards: int, out: int) -> int:
    """Draw trumps, run all but the one that takes the last trick, then cash the side suits."""
    trumps, theirs = cards & TRUMPS, out & TRUMPS
    if theirs:
        top = above(trumps, theirs)
        if top and (theirs & POINTS or theirs.bit_count() <= _FEW_TRUMPS):
            return top & -top
        if high := highest(trumps & BLANKS & ~top):
            return high
    elif trumps & trumps - 1:
        return trumps & -trumps
    return highest(_masters(cards, out)) or _cheapest(cards & SIDES or trumps)


def defender_leads(table: Table, cards: int, out: int) -> int:
    """Cash a winner, or wear the declarer's trumps down with a suit that it is out of."""
    side, voids = cards & SIDES, table.declarer_voids
    if not side:
        return _cheapest(cards)
    winners = _masters(cards, out)
    early = table.live.bit_count() > _EARLY and not voids & TRUMPS
    return (
        highest(winners & ~voids)
        or (early and _cheapest(side & voids & BLANKS))
        or highest(winners)
        or _richest(side & voids)
        or (early and highest(_shortest(side & BLANKS, out)))
        or _richest(side)
    )


def declarer_follows(table: Table, cards: int, out: int) -> int:
    """Win cheaply, but throw a loser on a trick without points."""
    suit, winning = table.suit, cards & BEATERS[table.best]
    if not winning:
        return _duck(table, cards, out)
    if not table.pot and (losers := cards & SIDES & BLANKS & ~_masters(cards, out)):
        return losers & -losers
    if table.count == 3:
        return _richest(winning)
    if cards & suit & SIDES:
        return highest(above(winning, out & suit)) or _cheapest(winning & BLANKS or cards)
    return _cheapest(winning)


def defender_follows(table: Table, cards: int, out: int) -> int:
    """The declarer holds the trick so far: take it, or give points to a partner who may yet."""
    winning, partners_follow = cards & BEATERS[table.best], table.count < 3
    if winning & ~BIG_TRUMPS:
        return _richest(winning)
    if (
        partners_follow
        and out & table.suit & BEATERS[table.best]
        and (out & TRUMPS).bit_count() > _FEW_TRUMPS
    ):
        return feed(table, cards, out)
    if winning and (table.pot or (partners_follow and not table.taken)):
        return winning & -winning
    return _duck(table, cards, out)


def defender_precedes(table: Table, cards: int, out: int) -> int:
    """A partner holds the trick so far, with the declarer still to play."""
    suit, voids = table.suit, table.declarer_voids
    threats = out & BEATERS[table.best] & ~voids & (TRUMPS if suit & voids else suit)
    if not threats:
        return feed(table, cards, out)
    if cards & suit & ~voids and (table.pot or suit != TRUMPS) and (top := above(cards, threats)):
        return highest(top)
    return _duck(table, cards, out)


def feed(table: Table, cards: int, out: int) -> int:
    """Give a winning partner points, and no trump unless there is nothing else."""
    if cards & table.suit or not cards & SIDES:
        return _richest(cards)
    return _richest(cards & SIDES & POINTS) or _discard(cards, out)


def _duck(table: Table, cards: int, out: int) -> int:
    return _cheapest(cards) if cards & table.suit else _discard(cards, out)


def _discard(cards: int, out: int) -> int:
    """A worthless card from the shortest side suit, to be able to trump it sooner."""
    side = cards & SIDES
    if not (spare := side & BLANKS):
        return _cheapest(side & FIVES or cards & BLANKS & ~BIG_TRUMPS or side or cards)
    spare = _shortest(spare & ~_masters(cards, out) or spare, cards)
    return spare & -spare


def _masters(cards: int, out: int) -> int:
    """The side cards that nothing left in their suit beats."""
    found = 0
    for suit in SIDE_SUITS:
        found |= cards & suit & -(1 << (out & suit).bit_length())
    return found


def _shortest(cards: int, among: int) -> int:
    """Those of the cards whose side suit is the shortest in `among`."""
    found, fewest = 0, 99
    for suit in SIDE_SUITS:
        if cards & suit and (length := (among & suit).bit_count()) < fewest:
            found, fewest = cards & suit, length
    return found


def _cheapest(cards: int) -> int:
    """The lowest card, sparing points."""
    cards = cards & BLANKS or cards & FIVES or cards
    return cards & -cards


def _richest(cards: int) -> int:
    """The card that banks most points, or else the lowest."""
    cards = cards & TENS or cards & FIVES or cards
    return cards & -cards
