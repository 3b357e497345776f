"""Playing by the rules of thumb, fast enough to finish a hand hundreds of times for one decision."""

from apps.bots.hongsan import tactics
from apps.bots.hongsan.groups import BEATERS, PAIRED, RED_ROCKET, ROCKET, SINGLES
from apps.bots.hongsan.table import Table

# Without one of these groups there is nothing to decide: most turns are such passes.
_ANSWERS = {
    play: over | ((over & SINGLES) << PAIRED | ROCKET | RED_ROCKET if play & SINGLES else 0)
    for play, over in BEATERS.items()
}


def usual_play(table: Table, seat: int) -> int:
    """The group to play, or 0 to pass."""
    hand = table.hands[seat]
    if not hand & hand - 1 and (not table.standing or hand & BEATERS[table.standing]):
        return hand
    friends, owner = table.friends(seat), table.owner
    if not table.standing:
        return tactics.lead(table, seat, friends)
    heir = owner if table.sizes[owner] else table.next_holder(owner)
    if friends >> heir & 1:
        return tactics.answer_friend(table, seat)
    return tactics.answer_foe(table, seat, friends)


def play_out(table: Table) -> None:
    """Finish the hand, going on from the seat after `table.turn`, which has just moved."""
    hands, seats, reds, seat = table.hands, len(table.hands), table.reds, table.turn
    while table.holders & reds and table.holders & ~reds:
        answers, owner = _ANSWERS[table.standing], table.owner
        while (seat := (seat + 1) % seats) != owner:
            if hands[seat] & answers and (group := usual_play(table, seat)):
                break
        else:
            seat = owner if hands[owner] else table.next_holder(owner)
            table.standing = 0
            group = usual_play(table, seat)
        table.play(seat, group)
