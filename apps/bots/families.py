"""What each family of games gives the bots. A new game adds a folder and a line here."""

from collections.abc import Callable, Mapping
from random import Random
from typing import NamedTuple

from apps.bots.hongsan import decisions as hongsan_decisions
from apps.bots.hongsan import habits as hongsan_habits
from apps.bots.hongsan import manners as hongsan_manners
from apps.bots.sandayi import decisions as sandayi_decisions
from apps.bots.sandayi import habits as sandayi_habits
from apps.bots.sandayi import manners as sandayi_manners
from apps.bots.search import Decision
from apps.rules.actions import Action
from apps.rules.catalog import GAMES
from apps.rules.game import View


class Family(NamedTuple):
    easy: Callable[[View, Random], Action]
    normal: Callable[[View], Action]
    decision: Callable[[View], Decision]
    follies: Callable[[View], Mapping[Action, str]] = lambda view: {}


_FAMILIES = {
    "sandayi": Family(
        sandayi_habits.easy, sandayi_habits.normal, sandayi_decisions.decision, sandayi_manners.follies
    ),
    "hongsan": Family(
        hongsan_habits.easy, hongsan_habits.normal, hongsan_decisions.decision, hongsan_manners.follies
    ),
}


def family_of(view: View) -> Family:
    return _FAMILIES[GAMES[view.game].family]


def random_for(view: View, seed: int) -> Random:
    """Randomness that differs from turn to turn under one seed. Unlike `hash`, it is the same anywhere."""
    return Random(f"{seed}|{len(view.moves)}|{','.join(view.hand)}")
