"""Who is served and who speaks first, which a record does not show."""

import pytest

from apps.rules.actions import PASS, Action
from apps.rules.catalog import GAMES
from apps.rules.options import complete
from apps.rules.shuffle import Draws
from tests.rules.playing import finished_hand, positions


def deal(game_id, opener=None, seed=0, **options):
    game = GAMES[game_id]
    return game.deal(complete(game.options, options), Draws(str(seed)), opener)


def test_any_seat_may_open_a_tables_first_hand_of_sandayi():
    assert {deal("sandayi", seed=seed).first for seed in range(40)} == {0, 1, 2, 3}


def test_the_last_declarer_speaks_first():
    hand = finished_hand("sandayi")
    assert deal("sandayi", hand.next_opener(None)).first == hand.declarer


def test_a_redeal_of_sandayi_keeps_its_first_speaker():
    hand = GAMES["sandayi"].start(deal("sandayi"))
    for _ in range(4):
        hand = hand.apply(hand.turn, PASS)
    assert (hand.phase, hand.next_opener(None)) == ("redeal", hand.deal.first)


@pytest.mark.parametrize("game", ["hongsan5", "hongsan6"])
def test_the_ace_of_hearts_speaks_first_until_somebody_has_gone_out_first(game):
    for seed in range(10):
        dealt = deal(game, seed=seed)
        assert "HA" in dealt.hands[dealt.first]
    hand = next(hand for seed in range(9) if (hand := finished_hand(game, seed)).out)
    assert deal(game, hand.next_opener(None)).first == hand.out[0]


@pytest.mark.parametrize("opener", range(5))
def test_the_seat_after_the_first_finisher_is_served_first_so_the_finisher_gets_ten(opener):
    assert [len(cards) for cards in deal("hongsan5", opener).hands] == [
        10 if n == opener else 11 for n in range(5)
    ]


@pytest.mark.parametrize("opener", [None, 3])
def test_conceding_leaves_the_order_as_it_was(opener):
    hands = (hand for seed in range(99) for hand in positions("hongsan6", seed))
    hand = next(hand for hand in hands if Action("concede") in hand.legal())
    assert hand.apply(hand.turn, Action("concede")).next_opener(opener) == opener


def test_without_sixes_everybody_gets_ten():
    hands = deal("hongsan5", remove_sixes=True).hands
    assert [len(cards) for cards in hands] == [10] * 5
    assert not any(card[1] == "6" for cards in hands for card in cards)
