"""Review (复盘): which of a seat's decisions cost most, judged on what it could know at the time."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from apps.bots.families import family_of, random_for
from apps.bots.search import best_action, lead_of
from apps.rules.actions import Action
from apps.rules.game import View

MOST_MARKS = 3
_SEARCH_WORK = 100_000
_CONFIRMING_WORLDS = (60, 340)  # a first look, and the rest if that shows a loss
_SMALLEST_LOSS = 0.5  # points
# Deals from one chain resemble each other, so the true error is somewhat above the computed one.
_ERRORS = 3.5


class Mark(NamedTuple):
    step: int  # how many actions the hand had had
    played: Action
    better: Action
    loss: float  # points, on average over the deals that the seat could not tell apart


def review(
    views_and_actions: Sequence[tuple[View, Action]], seed: int, progress: Callable[[int, int], None]
) -> list[Mark]:
    """The costliest decisions, in the order of play. Calls `progress(done, total)` after each decision."""
    marks = []
    for done, (view, played) in enumerate(views_and_actions, start=1):
        if mark := _judge(view, played, seed):
            marks.append(mark)
        progress(done, len(views_and_actions))
    return sorted(sorted(marks, key=lambda mark: -mark.loss)[:MOST_MARKS])


def _judge(view: View, played: Action, seed: int) -> Mark | None:
    if view.legal == (played,):
        return None
    decision, rng = family_of(view).decision(view), random_for(view, seed)
    better = best_action(decision, rng, _SEARCH_WORK, family_of(view).follies(view))
    if better == played:
        return None
    # The search picked a winner, so its own figures flatter it: measure again on fresh deals.
    worlds = decision.worlds(rng)
    scores: list[float] = []
    own: list[float] = []
    for count in _CONFIRMING_WORLDS:
        for world in islice(worlds, count):
            scores.append(world(better))
            own.append(world(played))
        loss = lead_of(scores, own)
        if loss.mean <= 0:
            return None
    if loss.mean < _SMALLEST_LOSS or loss.at_least(_ERRORS) < _SMALLEST_LOSS / 2:
        return None
    return Mark(len(view.moves), played, better, round(loss.mean, 1))
