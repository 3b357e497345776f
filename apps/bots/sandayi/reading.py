"""What one seat's view says of the cards that it cannot see."""

from collections.abc import Callable, Iterator
from math import inf, pow
from random import Random

from apps.bots.sampling import Pile, deals, each
from apps.bots.sandayi import contract
from apps.bots.sandayi.bits import ACES, ALL, BIG_TRUMPS, BIT, POINTS, SIDE_SUITS, SIDES, TRUMPS, bits_of
from apps.bots.sandayi.playout import usual_card
from apps.bots.sandayi.table import Table
from apps.rules.game import View
from apps.rules.sandayi.hand import KITTY_SIZE, OPENING_FLOORS, SEATS
from apps.rules.sandayi.scoring import BIDS

_HAND_SIZE = 12
PLAIN = "S"  # the layout in use until trumps are named
_KITTY_STRENGTH = 2.0  # what a kitty adds to a hand, on average

# Odds, all well above zero, since people do not play as we would.
_OUT_OF_HABIT = 0.2  # for each card that a seat would have played earlier
_MISJUDGED = 0.22  # for each point of strength by which a hand misses its call
_EACH_SUIT_KEPT = 0.35  # declarers bury whole suits
_TRUMP_COUNT_ODDS = (0.002, 0.002, 0.005, 0.03, 0.4, 0.85, *[1.0] * 7)  # that a suit this long is named


def table_of(view: View) -> Table:
    table, bit = Table(), BIT[view.board["trump"]]
    for _, action in view.moves:
        if action.type == "play":
            table.play(bit[action.cards[0]])
    return table


def floor_for(place: int, standing: int) -> int:
    return standing + 5 if standing else OPENING_FLOORS[place]


class Reading:
    """Seats count from `origin`: the declarer, or during the bidding the first speaker."""

    def __init__(self, view: View) -> None:
        self.view, self.layout = view, view.board["trump"] or PLAIN
        self.origin: int = view.first if view.phase == "bid" else view.board["declarer"]
        self.seat = (view.seat - self.origin) % SEATS
        self.hand = bits_of(view.hand, self.layout)
        self.buried = bits_of(view.private["buried"], self.layout)
        self.table = Table()
        self._played, self._voids = [0] * SEATS, [0] * SEATS
        self._unlikely = [0] * SEATS  # cards that the seat would have played earlier, had it held them
        for _, action in view.moves:
            if action.type == "play":
                self._watch(BIT[self.layout][action.cards[0]])
        self.unseen = self.table.live ^ self.hand ^ self.buried

    def _watch(self, card: int) -> None:
        table, seat = self.table, self.table.turn
        self._played[seat] |= card
        if table.count and seat != self.seat:
            if not card & table.suit:
                self._voids[seat] |= table.suit
            rivals = table.live & ~card & ~self._voids[seat] & (table.suit if card & table.suit else POINTS)
            self._unlikely[seat] |= sum(
                rival for rival in each(rivals) if usual_card(table, card | rival, 0) == rival
            )
        table.play(card)

    def deals(self, rng: Random) -> Iterator[list[int]]:
        """The four hands and, fifth, the kitty or the buried cards."""
        known = [0] * (SEATS + 1)
        known[self.seat], known[SEATS] = self.hand, self.buried
        piles = [*map(self._hand_pile, range(SEATS)), self._fifth_pile()]
        while True:
            for deal in deals(self.unseen, piles, BIG_TRUMPS, rng):
                yield [seen | dealt for seen, dealt in zip(known, deal, strict=True)]

    def _hand_pile(self, seat: int) -> Pile:
        if seat == self.seat:
            return Pile(0, 0, _any)
        played, unlikely = self._played[seat], self._unlikely[seat]
        allowed = ALL & ~self._voids[seat]
        declares = seat == 0 and self.view.phase != "bid"
        if not declares:
            allowed &= ~bits_of(self.view.board["kitty"] or (), self.layout)
        called = self._as_declarer() if declares else self._as_caller(seat, slack=0)
        # A seat that has played cards which it should not have had is not playing by our habits.
        doubt: float = min(1.0, _OUT_OF_HABIT * 2 ** (unlikely & played).bit_count())
        return Pile(
            _HAND_SIZE - played.bit_count(),
            allowed,
            lambda cards: called(cards | played) * doubt ** (cards & unlikely).bit_count(),
        )

    def _as_caller(self, seat: int, slack: float) -> Callable[[int], float]:
        """How likely a seat's bid or pass was with given cards."""
        calls = [action.value for _, action in self.view.moves[:SEATS]]
        place = (seat + self.origin - self.view.first) % SEATS
        if place >= len(calls):
            return _any
        bid, floor = calls[place], floor_for(place, max(calls[:place], default=0))
        if floor > BIDS[-1]:
            return _any
        least = (contract.NEEDED if bid == floor else contract.AMPLE).get(bid, -inf)
        most = contract.AMPLE.get(bid + 5, inf) if bid else contract.NEEDED[floor]

        def likelihood(cards: int) -> float:
            count = contract.strength(cards) - slack
            return 0.02 + pow(_MISJUDGED, max(least - count, count - most, 0.0))

        return likelihood

    def _as_declarer(self) -> Callable[[int], float]:
        """How likely it is that the declarer bid, kept these twelve cards and named these trumps."""
        kitty = bits_of(self.view.board["kitty"] or (), self.layout)
        called = self._as_caller(0, slack=0 if kitty else _KITTY_STRENGTH)

        def likelihood(cards: int) -> float:
            losers = cards & ~ACES
            suits = bool(losers & SIDE_SUITS[0]) + bool(losers & SIDE_SUITS[1]) + bool(losers & SIDE_SUITS[2])
            named = _TRUMP_COUNT_ODDS[(cards & TRUMPS & ~BIG_TRUMPS).bit_count()]
            return called(cards & ~kitty) * named * _EACH_SUIT_KEPT**suits

        return likelihood

    def _fifth_pile(self) -> Pile:
        if self.view.phase == "bid":
            return Pile(KITTY_SIZE, ALL, _any)
        return Pile(KITTY_SIZE, ALL, _as_buried) if self.seat else Pile(0, 0, _any)


def _any(cards: int) -> float:
    return 1.0


def _as_buried(cards: int) -> float:
    keepers, banked = (cards & (TRUMPS | ACES)).bit_count(), (cards & SIDES & POINTS).bit_count()
    return pow(0.02, keepers) * pow(2, banked)
