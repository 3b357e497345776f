"""Where the unseen cards, and so the hidden sides, may lie after all that a seat has seen."""

from collections.abc import Callable, Iterator
from math import exp, pow
from random import Random

from apps.bots.hongsan import declaring
from apps.bots.hongsan.clues import gather
from apps.bots.hongsan.groups import BIT, RED_CARDS, bits_of
from apps.bots.hongsan.reading import Reading
from apps.bots.sampling import Pile, deals
from apps.rules.actions import PASS

# Odds, all well above zero, since people do not play as we would.
_OUT_OF_HABIT = 0.06  # for each way in which a hand does not fit its seat's play
_OWN_SURPRISE = 3.0  # how much likelier that is after each play of that seat which did not fit
_ANY_SURPRISE = 1.5  # and after such a play by anybody at the table
_SHARPNESS = 3.0  # how fast declaring grows likelier with a hand's strength, in log odds
_ANY_DECLARATION = 0.05  # that a seat declares or passes whatever its cards


class Inference:
    def __init__(self, reading: Reading) -> None:
        self.reading, self.view = reading, reading.view
        self.clues = gather(reading)

    def deals(self, rng: Random) -> Iterator[list[int]]:
        """Every seat's cards."""
        reading, seats = self.reading, range(self.reading.seats)
        allowed, likelihoods = self._allowed(), [self._likelihood(seat) for seat in seats]
        ways = self._ways_to_size()
        while True:
            piles = [Pile(*pile) for pile in zip(rng.choice(ways), allowed, likelihoods, strict=True)]
            for deal in deals(reading.unseen, piles, RED_CARDS, rng):
                deal[self.view.seat] = reading.hand
                yield deal

    def _ways_to_size(self) -> list[list[int]]:
        """How many unseen cards each seat holds: one way for each seat that may have been dealt one less."""
        sizes = self.reading.sizes[:]
        sizes[self.view.seat] = 0
        if sum(sizes) == self.reading.unseen.bit_count():
            return [sizes]
        shorts = [seat for seat, size in enumerate(sizes) if size > 1]
        return [[size - (seat == short) for seat, size in enumerate(sizes)] for short in shorts]

    def _allowed(self) -> list[int]:
        reading, moves = self.reading, self.view.moves
        pinned = reading.shown[:]
        if len(moves) > reading.seats and self.view.board["leader"] is None:
            pinned[moves[reading.seats].seat] |= BIT["H5"]
        allowed, spoken = [], {seat for seat, _ in moves[: reading.seats]}
        for seat, clues in enumerate(self.clues):
            showed_all = reading.seats == 6 and reading.shown[seat] & RED_CARDS
            cards = reading.unseen & ~sum(pinned) & ~(RED_CARDS if clues.not_red or showed_all else 0)
            if seat in spoken:
                cards &= ~declaring.must_show(self.view.options)
            allowed.append(cards | pinned[seat])
        return allowed

    def _likelihood(self, seat: int) -> Callable[[int], float]:
        reading, clues = self.reading, self.clues[seat]
        groups_of, played, stakes = reading.grouping.groups, reading.played[seat], reading.stakes_before(seat)
        said = dict(self.view.moves[: reading.seats]).get(seat)
        boldness = 0 if said is None else -_SHARPNESS if said == PASS else _SHARPNESS
        if said and bits_of(said.cards) == declaring.must_show(self.view.options) != 0:
            boldness = 0
        surprises = sum(other.surprises for other in self.clues)
        doubt = min(0.8, _OUT_OF_HABIT * _OWN_SURPRISE**clues.surprises * _ANY_SURPRISE**surprises)

        def likelihood(cards: int) -> float:
            dealt = cards | played
            reds = dealt & RED_CARDS
            spare = declaring.strength(groups_of(dealt)) - declaring.threshold(reds, stakes)
            misfits = (clues.as_red if reds else clues.as_gu).misfits(groups_of(cards))
            return (_ANY_DECLARATION + 1 / (1 + exp(-boldness * spare))) * pow(doubt, misfits)

        return likelihood
