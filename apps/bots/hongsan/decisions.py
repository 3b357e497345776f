"""Each kind of turn in 捉红三, posed to the search."""

from collections.abc import Iterator
from functools import cache, partial
from random import Random

from apps.bots.hongsan import habits
from apps.bots.hongsan.declaring import concedes, usual_declaration
from apps.bots.hongsan.groups import BIT, BOMBS, FIVES, RED_CARDS, bits_of, group_of
from apps.bots.hongsan.inference import Inference
from apps.bots.hongsan.playout import play_out, usual_play
from apps.bots.hongsan.reading import Reading, grouping_of, opens_with_fives
from apps.bots.hongsan.stakes import Stakes
from apps.bots.hongsan.table import Table
from apps.bots.search import Decision, World
from apps.rules.actions import PASS, Action
from apps.rules.game import View

_CARD_WORK = 2.3
_WORLD_WORK = 85


def decision(view: View) -> Decision:
    return Declaration(view) if view.phase == "declare" else Play(view)


class Declaration:
    def __init__(self, view: View) -> None:
        self.view, self.reading = view, Reading(view)
        self.stakes = Stakes(view)
        self.candidates = list(dict.fromkeys((habits.normal(view), *view.legal)))
        self.world_work = _WORLD_WORK
        self.playout_work = 40 + round(_CARD_WORK * self.reading.unseen.bit_count())

    def worlds(self, rng: Random) -> Iterator[World]:
        return map(self.world, Inference(self.reading).deals(rng))

    def world(self, deal: list[int]) -> World:
        return partial(self._score, deal)

    def _score(self, deal: list[int], action: Action) -> float:
        view, seats = self.view, self.reading.seats
        if action.type == "concede":
            return 1 - seats
        said = {seat: bits_of(it.cards) for seat, it in (*view.moves, (view.seat, action)) if it != PASS}
        for place in range(len(view.moves) + 1, seats):
            seat = (view.first + place) % seats
            groups = self.reading.grouping.groups(deal[seat])
            stakes = sum(not cards & RED_CARDS for cards in said.values())
            if concedes(deal[seat], groups, stakes, seats - 1 - place):
                return 1
            if (shown := usual_declaration(deal[seat], groups, stakes, view.options)) is not None:
                said[seat] = shown
        if not said:
            return 0
        table = _opening_table(view, deal, said)
        play_out(table)
        return self.stakes.score(table, deal, self.stakes.declared(said))


class Play:
    def __init__(self, view: View) -> None:
        self.view, self.reading = view, Reading(view)
        self.stakes = Stakes(view)
        self._effect = cache(self._effect_of)
        distinct: dict[object, Action] = {}
        for action in (habits.normal(view), *self._mannerly()):
            distinct.setdefault(self._effect(action), action)
        self.candidates = list(distinct.values())
        self.world_work = _WORLD_WORK
        self.playout_work = 10 + round(_CARD_WORK * self.reading.unseen.bit_count())

    def _mannerly(self) -> list[Action]:
        """The legal actions, but no bomb on a partner who is still in the hand, except to go out."""
        table, view = self.reading.own_table(), self.view
        if table.standing and table.sizes[table.owner] and table.friends(view.seat) >> table.owner & 1:
            return [
                it for it in view.legal if not self._effect(it)[0] & BOMBS or len(it.cards) == len(view.hand)
            ]
        return list(view.legal)

    def _effect_of(self, action: Action) -> tuple[int, int, int]:
        """The group played, the groups left and the red 3s left."""
        grouping, rest = self.reading.grouping, self.reading.hand ^ bits_of(action.cards)
        group = group_of(action.cards, grouping.ranking) if action.cards else 0
        return group, grouping.groups(rest), rest & RED_CARDS

    def worlds(self, rng: Random) -> Iterator[World]:
        return map(self.world, Inference(self.reading).deals(rng))

    def world(self, deal: list[int]) -> World:
        dealt = [cards | played for cards, played in zip(deal, self.reading.played, strict=True)]
        return partial(self._score, self.reading.table(deal, [cards.bit_count() for cards in deal]), dealt)

    def _score(self, start: Table, dealt: list[int], action: Action) -> float:
        table, seat, reading = start.copy(), self.view.seat, self.reading
        group, groups, reds = self._effect(action)
        if group:
            odd = reading.grouping.odd(reading.hand ^ bits_of(action.cards))
            table.hands[seat] = groups
            table.telling[seat] = odd.red if reds & ~reading.shown[seat] else 0
            if reds != reading.hand & RED_CARDS:
                table.unmask(seat)
            elif table.barred[seat]:
                table.barred[seat] = odd.black
            table.lay(seat, group)
        play_out(table)
        return self.stakes.score(table, dealt, self.view.board["declared"])


def _opening_table(view: View, deal: list[int], said: dict[int, int]) -> Table:
    """The position after the first lead, given the cards that each declaring seat showed."""
    shown = sum(said.values())
    grouping, bluff = grouping_of(view, shown), view.options["black_three_bluff"]
    if (leader := view.board["leader"]) is None:
        leader = next(seat for seat, cards in enumerate(deal) if cards & BIT["H5"])
    reds = sum(1 << seat for seat, cards in enumerate(deal) if cards & RED_CARDS)
    table = Table(
        hands=[grouping.groups(cards) for cards in deal],
        sizes=[cards.bit_count() for cards in deal],
        telling=[grouping.odd(cards).red if cards & RED_CARDS & ~shown else 0 for cards in deal],
        barred=[
            grouping.odd(cards).black if cards & RED_CARDS and seat not in said and not bluff else 0
            for seat, cards in enumerate(deal)
        ],
        reds=reds,
        known=sum(1 << seat for seat in said),
        holders=(1 << len(deal)) - 1,
        turn=leader,
    )
    fives = table.hands[leader] & FIVES
    table.play(leader, fives if opens_with_fives(view) else usual_play(table, leader))
    return table
