"""A bot's move: one seat's view in, an action out."""

from random import Random

from apps.bots.hongsan import habits as hongsan
from apps.bots.sandayi import habits as sandayi
from apps.rules.actions import Action
from apps.rules.catalog import GAMES
from apps.rules.game import View

LEVELS = {"easy": "新手", "normal": "普通", "strong": "高手"}

_FAMILIES = {"sandayi": sandayi, "hongsan": hongsan}


def choose(view: View, level: str, seed: int) -> Action:
    """A legal action for the seat on turn. The same view, level and seed give the same action anywhere."""
    if level not in LEVELS:
        raise ValueError(f"unknown level {level!r}")
    if not view.legal:
        raise ValueError("it is not this seat's turn")
    family = _FAMILIES[GAMES[view.game].family]
    rng = Random(f"{seed}|{len(view.moves)}|{','.join(view.hand)}")
    action: Action = family.easy(view, rng) if level == "easy" else family.normal(view)
    return action
