"""The two levels that do not search."""

from random import Random

from apps.bots.hongsan.declaring import concedes, usual_declaration
from apps.bots.hongsan.groups import BOMBS, FIVES, bits_of, broken_for, group_of, piles_of
from apps.bots.hongsan.manners import follies
from apps.bots.hongsan.playout import usual_play
from apps.bots.hongsan.reading import Reading, opens_with_fives
from apps.rules.actions import PASS, Action
from apps.rules.game import View


def normal(view: View) -> Action:
    reading = Reading(view)
    groups, ranking = reading.grouping.groups(reading.hand), reading.grouping.ranking
    if view.phase == "declare":
        stakes = reading.stakes_before(view.seat)
        if concedes(reading.hand, groups, stakes, reading.seats - 1 - len(view.moves)):
            return Action("concede")
        shown = usual_declaration(reading.hand, groups, stakes, view.options)
        declarations = (action for action in view.legal if action.type in ("show", "stake"))
        return next((action for action in declarations if bits_of(action.cards) == shown), PASS)
    if opens_with_fives(view) and len(view.moves) == reading.seats:
        group = groups & FIVES
    elif not (group := usual_play(reading.own_table(), view.seat)):
        return PASS
    pile = piles_of(view.hand, ranking)[group if group & groups else broken_for(group, groups)[0]]
    return next(
        action
        for action in view.legal
        if action.cards and set(action.cards) <= set(pile) and group_of(action.cards, ranking) == group
    )


def easy(view: View, rng: Random) -> Action:
    """A beginner: half the time it lets an opponent's play go, or leads any small group."""
    action = normal(view)
    if action.type != "play" or len(action.cards) == len(view.hand) or rng.random() < 0.5:
        return action
    if PASS in view.legal:
        return PASS
    ranking, foolish = Reading(view).grouping.ranking, follies(view)
    leads = [lead for lead in view.legal if not group_of(lead.cards, ranking) & BOMBS and lead not in foolish]
    return rng.choice(leads or [action])
