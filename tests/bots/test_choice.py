import pytest

from apps.bots.choice import choose
from apps.rules.catalog import GAMES
from tests.rules.playing import positions


@pytest.mark.parametrize("level", ["easy", "normal"])
@pytest.mark.parametrize("game", GAMES)
def test_the_action_is_legal_wherever_random_play_leads(game, level):
    for seed in range(40):
        for hand in positions(game, seed):
            if hand.turn is not None:
                hand.apply(hand.turn, choose(hand.view(hand.turn), level, seed))
