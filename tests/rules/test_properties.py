"""What holds in every position of randomly played deals, under random options."""

import random
from dataclasses import replace
from itertools import pairwise

import pytest

from apps.rules.actions import Action, IllegalAction, Move, with_cards
from apps.rules.cards import SUITS, in_deck_order
from apps.rules.catalog import GAMES
from apps.rules.game import FINISHED
from apps.rules.records import read_record, write_record
from tests.rules.playing import positions

DEALS = range(40)
each_game = pytest.mark.parametrize("game", GAMES)


@each_game
def test_cards_are_conserved(game):
    for seed in DEALS:
        for hand in positions(game, seed):
            gone = [
                card for _, action in hand.moves if action.type in ("play", "bury") for card in action.cards
            ]
            kitty = hand.deal.kitty if hand.phase in ("bid", "redeal") else ()
            everything = [card for cards in (*hand.held, gone, kitty) for card in cards]
            assert in_deck_order(everything) == GAMES[game].deck(hand.deal.options)


@each_game
def test_every_hand_ends_and_its_scores_sum_to_zero(game):
    finished = 0
    for seed in DEALS:
        *_, hand = positions(game, seed)
        assert len(hand.moves) < 54 * 6
        if hand.phase == FINISHED:
            finished += 1
            assert sum(hand.outcome().scores) == 0
    assert finished > len(DEALS) // 2


@each_game
def test_the_automatic_action_is_always_allowed(game):
    for seed in DEALS:
        for hand in positions(game, seed):
            if hand.turn is not None:
                assert hand.apply(hand.turn, hand.auto()).moves[-1] == (hand.turn, hand.auto())


def candidates(hand, rng):
    cards = hand.held[hand.turn]
    yield from (Action(kind) for kind in ("pass", "redeal", "concede", "stake", "show", "play"))
    yield from (Action("bid", value=value) for value in range(55, 90, 5))
    yield from (Action("trump", suit=suit) for suit in SUITS)
    yield from (action for action in hand.legal() if action.type != "bury")
    for card in cards:
        alike = [other for other in cards if other[1] == card[1]]
        for chosen in (
            [card],
            alike,
            rng.sample(alike, rng.randint(1, len(alike))),
            {card, rng.choice(cards)},
        ):
            yield from (with_cards(kind, *chosen) for kind in ("play", "show", "stake"))


@each_game
def test_an_action_is_accepted_exactly_when_it_is_listed_as_legal(game):
    rng = random.Random(1)
    for seed in range(5):
        for hand in positions(game, seed):
            if hand.turn is None:
                continue
            legal = hand.legal()
            for action in candidates(hand, rng):
                try:
                    hand.apply(hand.turn, action)
                except IllegalAction:
                    assert action not in legal
                else:
                    assert action in legal


@each_game
def test_a_record_reads_back_as_the_same_hand(game):
    for seed in range(20):
        *_, hand = positions(game, seed)
        assert read_record(write_record(hand.deal, hand.moves)).replay() == hand


@each_game
def test_a_move_changes_nothing_for_a_seat_that_it_does_not_touch(game):
    for seed in range(10):
        for before, after in pairwise(positions(game, seed)):
            for seat in set(range(len(after.held))) - set(after.seats_touched()):
                for part in ("cards", "private", "at_stake"):
                    assert getattr(before, part)(seat) == getattr(after, part)(seat)


def rearranged(hand, seat, rng):
    """The same moves with the cards that this seat has not seen lying elsewhere, if that is legal."""
    view = hand.view(seat)
    seen = {*hand.deal.hands[seat], *(view.board.get("kitty") or view.private.get("kitty") or ())}
    seen |= {card for _, action in view.moves for card in action.cards}
    hidden = [card for card in GAMES[hand.deal.game].deck(hand.deal.options) if card not in seen]
    some = rng.sample(hidden, min(len(hidden), rng.choice([2, 4, 54])))
    swap = dict(zip(some, rng.sample(some, len(some)), strict=True))

    def moved(cards):
        return in_deck_order(swap.get(card, card) for card in cards)

    deal = replace(hand.deal, hands=tuple(map(moved, hand.deal.hands)), kitty=moved(hand.deal.kitty))
    other = GAMES[deal.game].start(deal)
    try:
        for mover, action in hand.moves:
            other = other.apply(*Move(mover, action._replace(cards=moved(action.cards))))
    except IllegalAction:
        return None
    same_course = (other.phase, other.turn) == (hand.phase, hand.turn)  # ♥5 may have changed hands
    return other if same_course and other.deal != hand.deal else None


@each_game
def test_a_view_does_not_change_when_the_cards_hidden_from_it_are_rearranged(game):
    rng, compared = random.Random(2), 0
    for seed in range(8):
        for hand in positions(game, seed):
            seat = rng.randrange(len(hand.held))
            if hand.turn is not None and (other := rearranged(hand, seat, rng)):
                compared += 1
                assert other.view(seat) == hand.view(seat)
                assert other.at_stake(seat) == hand.at_stake(seat)
    assert compared > 100


def test_a_view_does_not_tell_which_other_seat_was_dealt_a_card_fewer():
    game = GAMES["hongsan5"]
    deal = next(positions("hongsan5", 0)).deal
    options = dict.fromkeys(deal.options, False)
    deck = game.deck(options)
    one = replace(deal, options=options, hands=(deck[:11], deck[11:22], deck[22:33], deck[33:44], deck[44:]))
    other = replace(one, hands=(*one.hands[:3], deck[33:43], deck[43:]))
    assert game.start(one).view(0) == game.start(other).view(0)
