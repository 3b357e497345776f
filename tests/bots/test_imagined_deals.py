"""The search has its own compact copy of each game. These tests hold it to `apps.rules`."""

from collections import Counter
from dataclasses import replace
from itertools import islice
from random import Random

import pytest

from apps.bots.choice import choose
from apps.bots.families import family_of
from apps.bots.hongsan import groups
from apps.bots.hongsan.inference import Inference
from apps.bots.hongsan.reading import Reading as HongsanReading
from apps.bots.sampling import Pile, deals
from apps.bots.sandayi import bits
from apps.bots.sandayi.reading import Reading as SandayiReading
from apps.rules.actions import Action, with_cards
from apps.rules.cards import DECK, SUITS, in_deck_order, without
from apps.rules.catalog import GAMES
from apps.rules.game import FINISHED
from apps.rules.hongsan.plays import Ranking
from apps.rules.sandayi.order import winning_place
from tests.bots.positions import after, declared, staged, turns

HONGSAN = ["hongsan5", "hongsan6"]


def replayed(deal, moves):
    hand = GAMES[deal.game].start(deal)
    for seat, action in moves:
        hand = hand.apply(seat, action)
    return hand


def score_under_normal_play(hand, action):
    seat = hand.turn
    hand = hand.apply(seat, action)
    while hand.turn is not None:
        hand = hand.apply(hand.turn, choose(hand.view(hand.turn), "normal", 0))
    return hand.outcome().scores[seat] if hand.phase == FINISHED else 0


@pytest.mark.parametrize("trump", SUITS)
def test_a_card_beats_another_as_in_the_rules(trump):
    for led, low in bits.BIT[trump].items():
        for card, high in bits.BIT[trump].items():
            assert bool(high & bits.BEATERS[low]) == (winning_place([led, card], trump) == 1)


@pytest.mark.parametrize("ranking", [Ranking(False, False), Ranking(True, False), Ranking(True, True)])
def test_adding_up_suits_finds_the_same_groups_as_sorting_cards(ranking):
    rng = Random(0)
    for _ in range(500):
        cards = rng.sample(DECK, rng.randint(1, 40))
        assert groups.grouping_for(ranking).groups(groups.bits_of(cards)) == sum(
            groups.piles_of(cards, ranking)
        )


def test_a_sandayi_playout_scores_what_normal_scores_under_the_rules():
    for hand in turns("sandayi", range(10), every=5):
        if hand.phase == "play":
            decision = family_of(view := hand.view(hand.turn)).decision(view)
            piles = [*hand.held[hand.declarer :], *hand.held[: hand.declarer], hand.buried]
            world = decision.world([bits.bits_of(cards, hand.trump) for cards in piles])
            action = decision.candidates[-1]
            assert world(action) == pytest.approx(score_under_normal_play(hand, action), abs=0.61)


@pytest.mark.parametrize("game", HONGSAN)
def test_a_hongsan_playout_scores_what_normal_scores_under_the_rules(game):
    hands = turns(game, range(10))
    # A playout knows which seat was dealt a card less, as `normal` does only where the counts are shown.
    for hand in hands[::19] + [hand for hand in hands if hand.phase == "declare"][::9]:
        hand = replace(hand, deal=replace(hand.deal, options={**hand.deal.options, "show_counts": True}))
        decision = family_of(view := hand.view(hand.turn)).decision(view)
        world = decision.world([groups.bits_of(cards) for cards in hand.held])
        action = decision.candidates[-1]
        assert world(action) == score_under_normal_play(hand, action)


@pytest.mark.parametrize("game", HONGSAN)
def test_every_imagined_hongsan_deal_could_have_led_to_the_view(game):
    for hand in turns(game, range(10), every=17):
        reading = HongsanReading(view := hand.view(hand.turn))
        for deal in islice(Inference(reading).deals(Random(0)), 0, 50, 24):
            dealt = [held | played for held, played in zip(deal, reading.played, strict=True)]
            hands = tuple(tuple(card for card in DECK if groups.BIT[card] & cards) for cards in dealt)
            assert sorted(map(len, hands)) == sorted(map(len, hand.deal.hands))
            assert replayed(replace(hand.deal, hands=hands), hand.moves).view(view.seat) == view


def test_every_imagined_sandayi_deal_could_have_led_to_the_view():
    for hand in turns("sandayi", range(10), every=7):
        if hand.phase != "play":
            continue
        view, declarer = hand.view(hand.turn), hand.declarer
        for deal in islice(SandayiReading(view).deals(Random(0)), 0, 50, 24):
            *held, buried = (bits.cards_of(cards, hand.trump) for cards in deal)
            hands = [held[seat - declarer] for seat in range(4)]
            for seat, action in view.moves:
                hands[seat] += action.cards
            kitty = view.board["kitty"] or view.private["kitty"] or buried
            hands[declarer] = without(hands[declarer] + buried, kitty)
            moves = [(seat, Action("bury", buried) if it.type == "bury" else it) for seat, it in hand.moves]
            imagined = replace(hand.deal, hands=tuple(map(in_deck_order, hands)), kitty=kitty)
            assert list(map(len, hands)) == [12] * 4
            assert replayed(imagined, moves).view(view.seat) == view


def test_the_declarer_is_imagined_with_more_trumps_than_a_partner():
    imagined = list(islice(SandayiReading(declared([""] * 4).view(1)).deals(Random(0)), 200))
    declarer, partner = (sum((deal[at] & bits.TRUMPS).bit_count() for deal in imagined) for at in (0, 2))
    assert declarer > 1.5 * partner


def test_deals_come_as_often_as_they_are_likely():
    piles = [Pile(1, 0b111, lambda cards: cards), Pile(2, 0b1111, lambda _: 1), Pile(1, 0b1111, lambda _: 1)]
    rng = Random(0)
    first = Counter(deal[0] for _ in range(200) for deal in deals(0b1111, piles, 0b1, rng))
    assert {card: times / first.total() for card, times in first.items()} == pytest.approx(
        {1: 1 / 7, 2: 2 / 7, 4: 4 / 7}, abs=0.03
    )


def test_a_seat_that_spends_a_joker_on_a_red_player_is_imagined_as_a_gu():
    hand = staged("hongsan6", ["H3 H5 S2", "BJ", "", "", "", ""])
    hand = after(hand, with_cards("show", "H3"), *"-----", "S2", "BJ")
    watcher = next(seat for seat in range(2, 6) if "D3" not in hand.held[seat])
    imagined = list(islice(Inference(HongsanReading(hand.view(watcher))).deals(Random(0)), 300))
    assert sum(bool(deal[1] & groups.RED_CARDS) for deal in imagined) < 300 / 4 / 2
