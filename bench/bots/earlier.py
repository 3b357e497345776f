"""Today's bots against those of another checkout, on paired deals: `python -m bench.bots.earlier --help`."""

import argparse
import importlib
import sys
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from apps.bots.choice import LEVELS
from apps.rules.actions import Action
from apps.rules.catalog import GAMES
from apps.rules.game import FINISHED, Game, View
from bench.bots.matches import dealt, interval, play
from bench.bots.players import PLAYERS, Player


def players_in(checkout: Path) -> dict[str, Player]:
    """By level. They play on today's rules, so give them only house rules that they know."""
    with patch.dict(sys.modules), patch.object(sys, "path", [str(checkout), *sys.path]):
        for name in [name for name in sys.modules if name.partition(".")[0] == "apps"]:
            del sys.modules[name]
        choice: Any = importlib.import_module("apps.bots.choice")
    if not Path(choice.__file__).resolve().is_relative_to(checkout.resolve()):
        raise SystemExit(f"{checkout} is no checkout of this project.")

    def choose(level: str, view: View, seed: int) -> Action:
        return Action(*choice.choose(view, level, seed))

    return {level: partial(choose, level) for level in LEVELS}


def score(game: Game, seed: str, number: int, hero: Player, field: Player) -> int:
    mine = number % game.seats
    players = [hero if seat == mine else field for seat in range(game.seats)]
    end = play(dealt(game, f"{seed}-{number}", any_options=False), players, number)
    return end.outcome().scores[mine] if end.phase == FINISHED else 0


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Points a hand that a level has gained, with 95% intervals. "
        "Both versions play the same seat of the same deals against the checkout's `normal`."
    )
    parser.add_argument("checkout", type=Path)
    parser.add_argument("levels", nargs="*", default=list(LEVELS))
    parser.add_argument("--game", choices=GAMES, action="append")
    parser.add_argument("--deals", type=int, default=200)
    parser.add_argument("--seed", default="final", help="tune on any other")
    given = parser.parse_args()
    earlier = players_in(given.checkout)
    for level in given.levels:
        for game in given.game or GAMES:
            gains = [
                score(GAMES[game], given.seed, number, PLAYERS[level], earlier["normal"])
                - score(GAMES[game], given.seed, number, earlier[level], earlier["normal"])
                for number in range(given.deals)
            ]
            print(
                f"{game:9} {level:7} {interval(gains)}  {sum(map(bool, gains))} of {len(gains)} differ",
                flush=True,
            )


if __name__ == "__main__":
    main()
