"""Seeded deals and random legal play, for tests."""

import random

from apps.rules.actions import with_cards
from apps.rules.catalog import GAMES
from apps.rules.game import FINISHED
from apps.rules.shuffle import Draws


def random_options(game, rng):
    return {option.key: rng.choice(option.choices)[0] for option in game.options}


def random_action(hand, rng):
    action = rng.choice(hand.legal())
    if action.type == "bury":
        return with_cards("bury", *rng.sample(hand.held[hand.turn], action.value))
    return action


def positions(game_id, seed):
    """Every position of one randomly played deal under random options."""
    game, rng = GAMES[game_id], random.Random(seed)
    options = random_options(game, rng)
    opener = seed % game.seats if options.get("winner_leads") and seed % 4 else None
    hand = game.start(game.deal(options, Draws(f"test-{seed}"), opener))
    yield hand
    while hand.turn is not None:
        hand = hand.apply(hand.turn, random_action(hand, rng))
        yield hand


def finished_hand(game_id, seed=0):
    """A hand played to its end: the first from this seed on that is not redealt."""
    while True:
        *_, hand = positions(game_id, seed)
        if hand.phase == FINISHED:
            return hand
        seed += 1_000_003
