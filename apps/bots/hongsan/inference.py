"""Where the unseen cards, and so the hidden sides, may lie after all that a seat has seen."""

from collections.abc import Callable, Iterator
from math import exp
from random import Random

from apps.bots.hongsan import declaring, tactics
from apps.bots.hongsan.groups import (
    BEATERS,
    BIT,
    BLACK_CARDS,
    BOMBS,
    PAIRS,
    RED_CARDS,
    SINGLES,
    SIZE,
    bits_of,
    group_of,
)
from apps.bots.hongsan.reading import Reading
from apps.bots.sampling import Pile, deals
from apps.rules.actions import PASS

# Odds, all well above zero, since people do not play as we would.
_OUT_OF_HABIT = 0.2  # for each group that a seat would have played earlier
_AGAINST_PARTNER = 0.3  # for each high play over one's own side
_SHARPNESS = 2.0  # how fast declaring grows likelier with a hand's strength, in log odds


class Clues:
    """What one seat's moves suggest. Each pair is for that seat as a 股家 and as a red player."""

    def __init__(self) -> None:
        self.unlikely = [0, 0]  # groups that it would have played earlier, had it held them
        self.odds = [1.0, 1.0]
        self.surprises = 0  # such groups that it did play later: it does not share our habits
        self.not_red = False


class Inference:
    def __init__(self, reading: Reading) -> None:
        self.reading, self.view = reading, reading.view
        self.clues = [Clues() for _ in range(reading.seats)]
        self._watch()

    def _watch(self) -> None:
        reading = self.reading
        sides = {seat: said.type == "show" for seat, said in self.view.moves[: reading.seats] if said != PASS}
        sizes = [
            size + played.bit_count() for size, played in zip(reading.sizes, reading.played, strict=True)
        ]
        standing = owner = passes = 0
        for seat, action in self.view.moves[reading.seats :]:
            clues, cards = self.clues[seat], bits_of(action.cards)
            group = group_of(action.cards, reading.grouping.ranking) if cards else 0
            clues.surprises += bool(group & clues.unlikely[0] & clues.unlikely[1])
            if not standing:
                _note_lead(clues, group, sizes[seat])
            elif sizes[owner]:
                _note_answer(clues, group, standing, sides.get(owner), sizes[seat])
            if not cards:
                passes += 1
                if passes == sum(map(bool, sizes)) - bool(sizes[owner]):
                    standing = 0
                continue
            standing, owner, passes = group, seat, 0
            sizes[seat] -= SIZE[group]
            if cards & RED_CARDS:
                sides[seat] = True
            elif cards & BLACK_CARDS and not self.view.options["black_three_bluff"]:
                sides.setdefault(seat, False)
        for seat, red in sides.items():
            self.clues[seat].not_red = not red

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
        if len(moves) > reading.seats:
            pinned[moves[reading.seats].seat] |= BIT["H5"]
        allowed = []
        for seat, clues in enumerate(self.clues):
            showed_all = reading.seats == 6 and reading.shown[seat] & RED_CARDS
            cards = reading.unseen & ~sum(pinned) & ~(RED_CARDS if clues.not_red or showed_all else 0)
            allowed.append(cards | pinned[seat])
        return allowed

    def _likelihood(self, seat: int) -> Callable[[int], float]:
        reading, clues = self.reading, self.clues[seat]
        groups_of, played, stakes = reading.grouping.groups, reading.played[seat], reading.stakes_before(seat)
        said = dict(self.view.moves[: reading.seats]).get(seat)
        boldness = 0 if said is None else -_SHARPNESS if said == PASS else _SHARPNESS
        doubt = min(1.0, _OUT_OF_HABIT * 2**clues.surprises)

        def likelihood(cards: int) -> float:
            dealt = cards | played
            reds = dealt & RED_CARDS
            spare = declaring.strength(groups_of(dealt)) - declaring.threshold(reds, stakes)
            unlikely = (groups_of(cards) & clues.unlikely[reds > 0]).bit_count()
            return (0.05 + 1 / (1 + exp(-boldness * spare))) * clues.odds[reds > 0] * doubt**unlikely

        return likelihood


def _note_lead(clues: Clues, group: int, size: int) -> None:
    """With a long hand, one leads the lowest of a kind."""
    if size > 4 and not group & BOMBS:
        lower = (group - 1) & (SINGLES if group & SINGLES else PAIRS)
        clues.unlikely = [groups | lower for groups in clues.unlikely]


def _note_answer(clues: Clues, group: int, standing: int, owner_is_red: bool | None, size: int) -> None:
    cheaper = BEATERS[standing] & ~BOMBS & group - 1
    if group & ~tactics.CHEAP and size <= 4:
        return  # a run for the finish says little
    for red in (False, True):
        clues.unlikely[red] |= cheaper & (tactics.SMALL if red == owner_is_red else tactics.CHEAP)
        if red == owner_is_red and group & ~tactics.SMALL:
            clues.odds[red] *= _AGAINST_PARTNER
