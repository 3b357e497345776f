"""The play on bits, fast enough to finish a hand a thousand times for one decision."""

from dataclasses import dataclass

from apps.bots.hongsan import tactics
from apps.bots.hongsan.groups import BEATERS, PAIRED, RED_ROCKET, ROCKET, SINGLES, SIZE, broken_for

P = dict(trust=0)  # noqa: C408

# Without one of these groups there is nothing to decide: most turns are such passes.
_ANSWERS = {
    play: over | ((over & SINGLES) << PAIRED | ROCKET | RED_ROCKET if play & SINGLES else 0)
    for play, over in BEATERS.items()
}


@dataclass(slots=True)
class Table:
    """One way that the hand may stand. Sets of seats are bits too."""

    hands: list[int]  # groups
    sizes: list[int]
    telling: list[int]  # for each seat, the groups that would show a red 3 not yet seen
    barred: list[int]  # for each seat, the black 3s that wait for its red 3 (黑3不骗人)
    reds: int
    known: int  # the seats whose side is public
    holders: int
    turn: int
    standing: int = 0
    owner: int = 0
    first_out: int | None = None

    def copy(self) -> "Table":
        lists = self.hands[:], self.sizes[:], self.telling[:], self.barred[:]
        return Table(
            *lists, self.reds, self.known, self.holders, self.turn, self.standing, self.owner, self.first_out
        )

    def next_holder(self, seat: int) -> int:
        later = self.holders & -2 << seat or self.holders
        return (later & -later).bit_length() - 1

    def friends(self, seat: int) -> int:
        """Whom a seat takes for its side, itself included, from what it can know."""
        me = 1 << seat
        side = self.reds if self.reds & me else ~self.reds
        telling = self.telling
        if sum(telling) == telling[seat]:  # it knows where both red 3s are
            return side
        if P["trust"] and not self.reds & me and (P["trust"] == 2 or self.reds & self.known):
            return ~(self.reds & self.known)
        return side & (self.known | me)

    def usual_play(self, seat: int) -> int:
        """The rules of thumb's play for a seat, or 0 to pass."""
        hand, sizes, friends = self.hands[seat], self.sizes, self.friends(seat)
        free, turns = hand & ~self.barred[seat], hand.bit_count()
        if not self.standing:
            following = self.next_holder(seat)
            foe_size = min(
                [size for other, size in enumerate(sizes) if size and not friends >> other & 1] or [0]
            )
            return tactics.lead(free, turns, foe_size, sizes[following] if friends >> following & 1 else 0)
        owner = self.owner
        heir = owner if sizes[owner] else self.next_holder(owner)
        return tactics.answer(free, turns, self.standing, friends >> heir & 1 == 1, sizes[owner])

    def play(self, seat: int, group: int) -> None:
        hand = self.hands[seat]
        source, rest = (group, 0) if hand & group else broken_for(group, hand)
        self.hands[seat] = hand ^ source | rest
        if source & self.telling[seat]:
            self.telling[seat] ^= source
            self.unmask(seat)
        self.lay(seat, group)

    def unmask(self, seat: int) -> None:
        self.known |= 1 << seat
        self.barred[seat] = 0

    def lay(self, seat: int, group: int) -> None:
        """Put on the table a group that has left the seat's hand."""
        self.standing, self.owner = group, seat
        self.sizes[seat] -= SIZE[group]
        if not self.sizes[seat]:
            self.holders ^= 1 << seat
            self.known |= 1 << seat
            if self.first_out is None:
                self.first_out = seat

    def play_out(self) -> None:
        """Finish the hand, going on from the seat after `turn`, which has just moved."""
        hands, seats, reds, seat = self.hands, len(self.hands), self.reds, self.turn
        while self.holders & reds and self.holders & ~reds:
            answers, owner = _ANSWERS[self.standing], self.owner
            while (seat := (seat + 1) % seats) != owner:
                if hands[seat] & answers and (group := self.usual_play(seat)):
                    break
            else:
                seat = owner if hands[owner] else self.next_holder(owner)
                self.standing = 0
                group = self.usual_play(seat)
            self.play(seat, group)
