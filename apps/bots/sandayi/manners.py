"""Moves that look foolish to the people at the table."""

from apps.bots.sandayi.bits import BEATERS, BIG_TRUMPS, BIT, BLANKS, POINTS, bits_of
from apps.bots.sandayi.reading import table_of
from apps.rules.actions import Action
from apps.rules.game import View


def follies(view: View) -> dict[Action, str]:
    """Those of the legal actions, each with its name. Each had a worthless card to play instead."""
    if view.phase != "play" or not view.board["trick"]:
        return {}
    table, trump = table_of(view), view.board["trump"]
    winning = BEATERS[table.best]
    if not bits_of((action.cards[0] for action in view.legal), trump) & BLANKS & ~BIG_TRUMPS & ~winning:
        return {}
    partner_has_won = 0 < table.turn <= table.count and table.winner
    last_hope = not table.turn or (table.count == 3 and not table.winner)
    found = {}
    for action in view.legal:
        card = BIT[trump][action.cards[0]]
        if card & BIG_TRUMPS & ~winning:
            found[action] = "throws a 2 or a joker away"
        elif partner_has_won and card & winning & BLANKS:
            found[action] = "overtakes a partner who has won"
        elif last_hope and card & POINTS & ~winning:
            found[action] = "gives points to the other side"
    return found
