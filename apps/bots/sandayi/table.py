"""The public side of the card play, on bits."""

from dataclasses import dataclass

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
