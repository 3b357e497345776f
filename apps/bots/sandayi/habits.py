"""The two levels that do not search."""

from random import Random

from apps.bots.sandayi import contract
from apps.bots.sandayi.bits import bits_of, cards_of
from apps.bots.sandayi.manners import follies
from apps.bots.sandayi.playout import usual_card
from apps.bots.sandayi.reading import PLAIN, table_of
from apps.rules.actions import PASS, Action
from apps.rules.game import View

_REDEAL = Action("redeal")


def normal(view: View) -> Action:
    if view.phase == "play":
        trump = view.board["trump"]
        card = usual_card(table_of(view), bits_of(view.hand, trump), bits_of(view.private["buried"], trump))
        return Action("play", cards_of(card, trump))
    hand = bits_of(view.hand, PLAIN)
    if view.phase == "bid":
        if bid := contract.usual_bid(hand, view.board["floor"]):
            return Action("bid", value=bid)
        return _REDEAL if _REDEAL in view.legal else PASS
    trump = contract.suits_by_merit(hand)[0]
    if view.phase == "bury":
        return Action("bury", cards_of(contract.usual_burial(bits_of(view.hand, trump)), trump))
    return Action("trump", suit=trump)


def easy(view: View, rng: Random) -> Action:
    """A beginner: bids low and often plays without a plan, but never lets a winning partner down."""
    action = normal(view)
    if action.type == "bid":
        return view.legal[1]
    if action.type != "play":
        return action
    table = table_of(view)
    partner_wins = table.count and table.turn and table.winner
    if partner_wins or rng.random() < 0.5:
        return action
    foolish = follies(view)
    return rng.choice([play for play in view.legal if play not in foolish])
