"""One way that a hand may stand, on bits."""

from dataclasses import dataclass

from apps.bots.hongsan.groups import SIZE, broken_for


@dataclass(slots=True)
class Table:
    """Sets of seats are bits too: `reds`, `known` and `holders`."""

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

    def yet_to_answer(self, seat: int) -> int:
        """The seats that may still beat the standing play after this one."""
        later, before_owner = -2 << seat, (1 << self.owner) - 1
        return self.holders & (later & before_owner if self.owner > seat else later | before_owner)

    def friends(self, seat: int) -> int:
        """Whom a seat takes for its side, itself included, from what it can know."""
        me = 1 << seat
        side = self.reds if self.reds & me else ~self.reds
        telling = self.telling
        if sum(telling) == telling[seat]:  # it knows where both red 3s are
            return side
        return side & (self.known | me)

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
