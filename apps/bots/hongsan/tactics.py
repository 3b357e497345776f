"""Rules of thumb for the play. `normal` plays by them, and so does every seat in a playout.

Each gives the group to play, or 0 to pass. `friends` are the seats that the player knows to be on its side.
"""

from apps.bots.hongsan.groups import (
    BEATERS,
    BOMBS,
    FOUR,
    KING,
    PAIRED,
    PAIRS,
    PROMOTED,
    SINGLES,
    SMALL_JOKER,
    THREE,
    TWO,
    halves_of,
)
from apps.bots.hongsan.table import Table


def _below(single: int, pair: int) -> int:
    return single - 1 | pair - 1 << PAIRED


SMALL = _below(TWO, KING)  # groups to be rid of at any chance, even over a partner
CHEAP = _below(TWO, THREE)  # groups not worth saving from an opponent
_HIGH = ~_below(PROMOTED, THREE)
_CONTROLS = ~_below(SMALL_JOKER, FOUR)  # groups that are likely to win the lead


def lead(table: Table, seat: int, friends: int) -> int:
    whole = table.hands[seat]
    hand = whole & ~table.barred[seat]
    if (whole & ~_CONTROLS).bit_count() <= 1 and (controls := hand & _CONTROLS):
        return controls & -controls  # keep the lead, and go out on the one loser
    singles, pairs = hand & SINGLES, hand & PAIRS
    if not singles | pairs:
        return hand & -hand
    if 1 in table.sizes:
        last_cards = sum(1 << other for other, size in enumerate(table.sizes) if size == 1)
        if singles and (last_cards & friends) >> table.next_holder(seat) & 1:
            return singles & -singles
        if last_cards & ~friends:
            # Give that opponent no cheap single. My own lowest can wait to be my last card.
            choice = pairs or singles & singles - 1 or singles
            return choice & -choice
    single, pair = singles & -singles, pairs & -pairs
    if pair and ((singles & FOUR - 1).bit_count() <= 1 or pair >> PAIRED + 1 < single):
        return pair
    return single


def answer_friend(table: Table, seat: int) -> int:
    """Left alone, the lead falls to my side: only slip in a small group."""
    small = table.hands[seat] & ~table.barred[seat] & BEATERS[table.standing] & SMALL
    return small & -small


def answer_foe(table: Table, seat: int, friends: int) -> int:
    """Also for a play by somebody whose side is not known."""
    whole, standing, owner = table.hands[seat], table.standing, table.owner
    hand = whole & ~table.barred[seat]
    over = hand & BEATERS[standing]
    if (whole & ~_CONTROLS).bit_count() <= 1 and (controls := over & _CONTROLS):
        return controls & -controls
    if cheap := over & CHEAP:
        return cheap & -cheap

    losers, owner_is_out = (whole & SMALL).bit_count(), not table.sizes[owner]
    if losers >= 2:
        # Far from going out, spend nothing on a play that may be a partner's, or that others may fight over.
        surely_foe = table.known >> owner & 1 or table.reds >> seat & 1
        if not surely_foe or (not owner_is_out and table.yet_to_answer(seat) & ~friends):
            return 0
    if plain := over & ~BOMBS:
        return plain & -plain
    if halves := halves_of(hand) & BEATERS[standing] & (SINGLES if owner_is_out else ~SMALL):
        return halves & -halves
    return over & -over if owner_is_out or losers <= 1 or standing & _HIGH else 0
