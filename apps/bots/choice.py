"""A bot's move: one seat's view in, an action out."""

from apps.bots.families import family_of, random_for
from apps.bots.search import best_action
from apps.rules.actions import Action
from apps.rules.game import View

LEVELS = {"easy": "新手", "normal": "普通", "strong": "高手"}
STRONG_WORK = 55_000  # see `Decision`


def choose(view: View, level: str, seed: int) -> Action:
    """A legal action for the seat on turn. The same view, level and seed give the same action anywhere."""
    if level not in LEVELS:
        raise ValueError(f"unknown level {level!r}")
    if not view.legal:
        raise ValueError("it is not this seat's turn")
    family = family_of(view)
    if level == "easy":
        return family.easy(view, random_for(view, seed))
    if level == "normal" or view.legal == (view.auto,):
        return family.normal(view)
    return best_action(family.decision(view), random_for(view, seed), STRONG_WORK, family.follies(view))
