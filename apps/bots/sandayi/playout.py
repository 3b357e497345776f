"""The card play on bits, fast enough to finish a hand a thousand times for one decision."""

from dataclasses import dataclass

from apps.bots.sandayi import tactics
from apps.bots.sandayi.bits import ALL, BEATERS, SUIT, TRUMPS, WORTH


@dataclass(slots=True)
class Table:
    """What everybody has seen of the play. Seats count from the declarer, who is 0."""

    turn: int = 0
    live: int = ALL  # the cards not yet played, the buried ones among them
    declarer_voids: int = 0
    defender_voids: int = 0  # the side suits that some defender is out of
    taken: int = 0  # the defenders' points
    # The trick in progress:
    count: int = 0
    suit: int = 0
    best: int = 0
    winner: int = 0
    pot: int = 0

    def copy(self) -> "Table":
        return Table(
            self.turn,
            self.live,
            self.declarer_voids,
            self.defender_voids,
            self.taken,
            self.count,
            self.suit,
            self.best,
            self.winner,
            self.pot,
        )

    def play(self, card: int) -> None:
        seat = self.turn
        self.live ^= card
        if not self.count:
            self.suit, self.best, self.winner, self.pot = SUIT[card], card, seat, WORTH[card]
        else:
            self.pot += WORTH[card]
            if card & BEATERS[self.best]:
                self.best, self.winner = card, seat
            if not card & self.suit:
                if not seat:
                    self.declarer_voids |= self.suit
                elif self.suit != TRUMPS:
                    self.defender_voids |= self.suit
        if self.count < 3:
            self.count += 1
            self.turn = (seat + 1) & 3
        else:
            self.count, self.turn = 0, self.winner
            if self.winner:
                self.taken += self.pot

    def usual_card(self, hand: int, buried: int) -> int:
        """The rules of thumb's card for the seat on turn. Only the declarer looks at `buried`."""
        seat, count = self.turn, self.count
        if count:
            only = hand & self.suit or hand
            if not only & (only - 1):
                return only
        out = self.live ^ hand
        if not seat:
            if not count:
                return tactics.declarer_leads(hand, out ^ buried, self.defender_voids)
            return tactics.declarer_follows(
                hand, out ^ buried, self.defender_voids, self.suit, self.best, self.pot, count == 3
            )
        if not count:
            return tactics.defender_leads(hand, out, self.declarer_voids)
        if count < seat:
            return tactics.defender_precedes(hand, out, self.declarer_voids, self.suit, self.best, self.pot)
        return tactics.defender_follows(
            hand, out, self.declarer_voids, self.suit, self.best, self.pot, self.winner != 0, 3 - count
        )

    def play_out(self, hands: list[int], buried: int) -> None:
        """Finish the hand, emptying `hands`. Afterwards `winner` took the last trick."""
        while hand := hands[self.turn]:
            card = self.usual_card(hand, buried)
            hands[self.turn] = hand ^ card
            self.play(card)
