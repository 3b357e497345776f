"""Each kind of turn in 三打一, posed to the search."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cache
from itertools import combinations
from random import Random

from apps.bots.sampling import each
from apps.bots.sandayi import contract, habits
from apps.bots.sandayi.bits import (
    BEATERS,
    BIT,
    POINTS,
    SIDE_SUITS,
    SIDES,
    SUIT,
    WORTH,
    bits_of,
    cards_of,
    points,
    relaid,
)
from apps.bots.sandayi.playout import play_out
from apps.bots.sandayi.reading import PLAIN, Reading, floor_for
from apps.bots.sandayi.table import Table
from apps.bots.search import Decision, World
from apps.rules.actions import Action
from apps.rules.game import View
from apps.rules.sandayi.hand import KITTY_SIZE, SEATS
from apps.rules.sandayi.scoring import Tally, base_of, stops_early

_CARD_WORK = 1.3  # for each card of a playout
_WORLD_WORK = 50
_DECLARER_EDGE = 0.6  # by how much of the base a searching declarer outdoes its own playouts
# Between plays that score alike, take the one that wins card points: the imagined deals may all be wrong.
_TIE_BREAK = 0.002


def decision(view: View) -> Decision:
    match view.phase:
        case "bid":
            return Bid(view)
        case "bury":
            return Burial(view)
        case "trump":
            return Naming(view)
    return Play(view)


class _Turn(ABC):
    def __init__(self, view: View) -> None:
        self.view, self.reading = view, Reading(view)
        self.candidates = list(dict.fromkeys((habits.normal(view), *self.alternatives())))
        self.world_work = _WORLD_WORK
        self.playout_work = 5 + round(_CARD_WORK * (self.reading.table.live.bit_count() - KITTY_SIZE))

    def alternatives(self) -> list[Action]:
        return list(self.view.legal)

    def worlds(self, rng: Random) -> Iterator[World]:
        return map(self.world, self.reading.deals(rng))

    @abstractmethod
    def world(self, deal: list[int]) -> World: ...

    def score(self, table: Table, buried: int, bid: int, seat: int) -> float:
        """For a hand that has been played out."""
        options, dug = self.view.options, table.winner != 0
        stopped = stops_early(options, bid, table.taken - dug * table.pot)
        tally = Tally(options, bid, table.taken, points(buried), dug and not stopped, stopped)
        return (tally.defender_score() + _TIE_BREAK * table.taken) * (1 if seat else -3)


class Bid(_Turn):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        # One playout serves every bid that leaves the same declarer.
        self.world_work, self.playout_work = _WORLD_WORK + 3 * self.playout_work, 10

    def world(self, deal: list[int]) -> World:
        @cache
        def played_by(declarer: int) -> tuple[Table, int]:
            hands = deal[declarer:SEATS] + deal[:declarer]
            hands[0] |= deal[SEATS]
            trump = contract.suits_by_merit(hands[0])[0]
            hands = [relaid(hand, PLAIN, trump) for hand in hands]
            buried = contract.usual_burial(hands[0])
            hands[0] ^= buried
            return play_out(Table(), hands, buried), buried

        def score(action: Action) -> float:
            seat = self.reading.seat
            calls = [said.value for _, said in self.view.moves] + [action.value]
            for later in range(seat + 1, SEATS):
                calls.append(contract.usual_bid(deal[later], floor_for(later, max(calls))))
            if action.type == "redeal" or not (bid := max(calls)):
                return 0
            declarer = calls.index(bid)
            edge = _DECLARER_EDGE * base_of(bid) if seat == declarer else 0
            return self.score(*played_by(declarer), bid, seat != declarer) + edge

        return score


class _Declaring(_Turn):
    """Burying and naming trumps, each of which is judged together with the other."""

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self._own_cards = cache(self._lay_out)

    @abstractmethod
    def choice(self, action: Action) -> tuple[int, str]:
        """The buried cards and the trump suit that an action comes to."""

    def _lay_out(self, action: Action) -> tuple[int, int, str]:
        buried, trump = self.choice(action)
        return relaid(self.reading.hand & ~buried, PLAIN, trump), relaid(buried, PLAIN, trump), trump

    def world(self, deal: list[int]) -> World:
        def score(action: Action) -> float:
            hand, buried, trump = self._own_cards(action)
            hands = [hand, *(relaid(cards, PLAIN, trump) for cards in deal[1:SEATS])]
            return self.score(play_out(Table(), hands, buried), buried, self.view.board["bid"], 0)

        return score


class Burial(_Declaring):
    def alternatives(self) -> list[Action]:
        hand = self.reading.hand
        first, second, *_ = contract.suits_by_merit(hand)
        return [
            Action("bury", cards_of(buried, trump))
            for trump, most in ((first, 12), (second, 2))
            for buried in _burials(relaid(hand, PLAIN, trump))[:most]
        ]

    def choice(self, action: Action) -> tuple[int, str]:
        buried = bits_of(action.cards, PLAIN)
        return buried, contract.suits_by_merit(self.reading.hand ^ buried)[0]


class Naming(_Declaring):
    def choice(self, action: Action) -> tuple[int, str]:
        return self.reading.buried, action.suit


class Play(_Turn):
    def alternatives(self) -> list[Action]:
        table, layout = self.reading.table, self.reading.layout
        cards = bits_of((action.cards[0] for action in self.view.legal), layout)
        if 0 < table.turn <= table.count and table.winner:
            # A partner has won the trick. Playouts now and then see a gain in sparing points or in trumping,
            # but no partner would forgive it.
            if not cards & table.suit:
                cards = cards & ~BEATERS[table.best] or cards
            cards = cards & POINTS & (SIDES | table.suit) or cards
        return [Action("play", cards_of(card, layout)) for card in self._distinct(cards)]

    def _distinct(self, cards: int) -> list[int]:
        """Of touching cards of equal worth, the lowest stands for all."""
        table = self.reading.table
        others = self.reading.unseen | (table.best if table.count else 0)
        found: list[int] = []
        for card in each(cards):
            low = found[-1] if found else 0
            if not (low & SUIT[card] and WORTH[low] == WORTH[card] and not others & (card - low)):
                found.append(card)
        return found

    def world(self, deal: list[int]) -> World:
        reading = self.reading

        def score(action: Action) -> float:
            table, hands, card = reading.table.copy(), deal[:SEATS], BIT[reading.layout][action.cards[0]]
            hands[reading.seat] ^= card
            table.play(card)
            play_out(table, hands, deal[SEATS])
            return self.score(table, deal[SEATS], self.view.board["bid"], reading.seat)

        return score


def _burials(hand: int) -> list[int]:
    """Ways to bury: as usual, and then clearing suits or keeping the points back."""
    order = contract.burial_order(hand)
    cleared = [sum(suits) for size in (1, 2) for suits in combinations(SIDE_SUITS, size)]
    losers = sum(order[: KITTY_SIZE + 4]) & SIDES
    firsts = [0, *(suits & losers for suits in cleared), losers & ~POINTS, *cleared]
    firsts += [losers & ~suits & ~POINTS for suits in cleared]
    found = (sum(sorted(order, key=lambda card: not card & first)[:KITTY_SIZE]) for first in firsts)
    return list(dict.fromkeys(found))
