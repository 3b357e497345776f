"""What each family of games gives the bots. A new game adds a folder and a line here."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from apps.bots.hongsan import decisions as hongsan_decisions
from apps.bots.hongsan import habits as hongsan_habits
from apps.bots.sandayi import decisions as sandayi_decisions
from apps.bots.sandayi import habits as sandayi_habits
from apps.bots.search import Decision
from apps.rules.actions import Action
from apps.rules.catalog import GAMES
from apps.rules.game import View


class Family(NamedTuple):
    easy: Callable[[View, Random], Action]
    normal: Callable[[View], Action]
    decision: Callable[[View], Decision]


_FAMILIES = {
    "sandayi": Family(sandayi_habits.easy, sandayi_habits.normal, sandayi_decisions.decision),
    "hongsan": Family(hongsan_habits.easy, hongsan_habits.normal, hongsan_decisions.decision),
}


def family_of(view: View) -> Family:
    return _FAMILIES[GAMES[view.game].family]


def random_for(view: View, seed: int) -> Random:
    """Randomness that differs from turn to turn under one seed. Unlike `hash`, it is the same anywhere."""
    return Random(f"{seed}|{len(view.moves)}|{','.join(view.hand)}")
