"""How often a level's moves look foolish, and what they pay: `python -m bench.bots.follies --help`."""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random
from statistics import fmean

from apps.bots.choice import LEVELS
from apps.bots.families import family_of
from apps.rules.actions import Action
from apps.rules.catalog import GAMES
from apps.rules.game import FINISHED, Game, Hand, View
from bench.bots.earlier import players_in
from bench.bots.matches import dealt, interval, play
from bench.bots.players import PLAYERS, Player


def temptations(hand: Hand, until: str) -> Iterator[tuple[Hand, dict[Action, str]]]:
    """The turns of a hand of `normal` at which a seat has both foolish moves and others."""
    while hand.turn is not None and hand.phase != until:
        view = hand.view(hand.turn)
        if 0 < len(follies := family_of(view).follies(view)) < len(view.legal):
            yield hand, follies
        hand = hand.apply(view.seat, PLAYERS["normal"](view, 0))


def worth(hand: Hand, action: Action) -> int:
    """What the real cards pay the seat on turn, if all play on as `normal`."""
    assert hand.turn is not None
    end = play(hand.apply(hand.turn, action), [PLAYERS["normal"]] * len(hand.held), 0)
    return end.outcome().scores[hand.turn] if end.phase == FINISHED else 0


def edge(view: View, folly: Action) -> float:
    """What a foolish move gains over the best of the others, in deals imagined afresh."""
    family = family_of(view)
    decision, follies = family.decision(view), family.follies(view)
    worlds = list(islice(decision.worlds(Random(0)), 200))
    others = [action for action in decision.candidates if action not in follies]
    return fmean(world(folly) for world in worlds) - max(
        fmean(world(action) for world in worlds) for action in others or set(view.legal) - set(follies)
    )


def expected_gain(view: View, action: Action, rival: Action) -> float:
    """Far less noisy than `worth`, but only as true as the bots' own picture of the deal."""
    worlds = islice(family_of(view).decision(view).worlds(Random(0)), 100)
    return fmean(world(action) - world(rival) for world in worlds)


def report(
    game: Game, level: str, earlier: Player | None, hands: int, seed: str, until: str
) -> Iterator[str]:
    today = PLAYERS[level]
    kept: dict[str, list[float]] = defaultdict(list)
    gains: dict[str, list[float]] = defaultdict(list)
    totals, expected = [0.0] * hands, [0.0] * hands
    for number in range(hands):
        for hand, follies in temptations(dealt(game, f"{seed}-{number}", any_options=False), until):
            assert hand.turn is not None
            view = hand.view(hand.turn)
            if (made := (earlier or today)(view, number)) not in follies:
                continue
            instead = today(view, number) if earlier else made
            if instead in follies:
                kept[follies[instead]].append(edge(view, instead))
            gain = 0 if instead == made else worth(hand, instead) - worth(hand, made)
            gains[follies[made]].append(gain)
            totals[number] += gain / game.seats
            expected[number] += 0 if instead == made else expected_gain(view, instead, made) / game.seats
    yield f"{game.id} {level}, in {hands} hands" + (
        f": {interval(totals)} a seat and hand, {interval(expected)} in imagined deals" if earlier else ""
    )
    for name in sorted({*gains, *kept}):
        change = f"{len(gains[name]):4} before, {interval(gains[name])} each;" if earlier else ""
        pays = f", each worth {interval(kept[name])}" if kept[name] else ""
        yield f"  {name:32} {change} {len(kept[name]):4} today{pays}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Counts moves that look foolish, over all seats.")
    parser.add_argument("levels", nargs="*", default=list(LEVELS))
    parser.add_argument("--game", choices=GAMES, action="append")
    parser.add_argument("--hands", type=int, default=200)
    parser.add_argument("--seed", default="final", help="tune on any other")
    parser.add_argument(
        "--until", default=FINISHED, help="a phase: `play` gets through many more declarations"
    )
    parser.add_argument(
        "--earlier",
        type=Path,
        metavar="CHECKOUT",
        help="count its bots' instead, with the points that today's gain in their place",
    )
    given = parser.parse_args()
    earlier = players_in(given.earlier) if given.earlier else {}
    for level in given.levels:
        for game in given.game or GAMES:
            print(
                *report(GAMES[game], level, earlier.get(level), given.hands, given.seed, given.until),
                sep="\n",
                flush=True,
            )


if __name__ == "__main__":
    main()
