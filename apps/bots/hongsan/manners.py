"""Moves that look foolish to the people at the table."""

from apps.bots.hongsan.declaring import concedes
from apps.bots.hongsan.groups import BOMBS, ROCKET, group_of, piles_of
from apps.bots.hongsan.reading import Reading
from apps.bots.hongsan.tactics import SMALL
from apps.rules.actions import Action
from apps.rules.game import View


def follies(view: View) -> dict[Action, str]:
    """Those of the legal actions, each with its name."""
    reading = Reading(view)
    if view.phase == "declare":
        groups, stakes = reading.grouping.groups(reading.hand), reading.stakes_before(view.seat)
        if not concedes(reading.hand, groups, stakes, reading.seats - 1 - len(view.moves)):
            return {}
        return {action: "plays on with hopeless red 3s" for action in view.legal if action.type != "concede"}

    ranking, table = reading.grouping.ranking, reading.own_table()
    source = {card: group for group, pile in piles_of(view.hand, ranking).items() for card in pile}
    partner_stands = (
        table.standing and table.sizes[table.owner] and table.friends(view.seat) >> table.owner & 1
    )
    found = {}
    for action in view.legal:
        if not 0 < len(action.cards) < len(view.hand):
            continue
        group, whole = group_of(action.cards, ranking), source[action.cards[0]]
        if partner_stands and not group & SMALL:
            found[action] = "spends a high card on a partner"
        elif whole & BOMBS and not group & BOMBS:
            found[action] = "splits the jokers" if whole == ROCKET else "splits a bomb"
    return found
