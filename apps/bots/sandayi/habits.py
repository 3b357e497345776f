"""The two levels that do not search."""

from random import Random

from apps.bots.sandayi import contract
from apps.bots.sandayi.bits import CARD, bits_of, each
from apps.bots.sandayi.reading import table_of
from apps.rules.actions import PASS, Action, with_cards
from apps.rules.game import View


def normal(view: View) -> Action:
    if view.phase == "bid":
        bid = contract.usual_bid(contract.strength(view.hand), view.board["floor"])
        if bid:
            return Action("bid", value=bid)
        return Action("redeal") if Action("redeal") in view.legal else PASS
    trump = view.board["trump"] or contract.longest_suit(view.hand)
    if view.phase == "trump":
        return Action("trump", suit=trump)
    hand = bits_of(view.hand, trump)
    if view.phase == "bury":
        return with_cards("bury", *(CARD[trump][card] for card in each(contract.usual_burial(hand))))
    card = table_of(view).usual_card(hand, bits_of(view.private["buried"], trump))
    return Action("play", (CARD[trump][card],))


def easy(view: View, rng: Random) -> Action:
    """A beginner: bids low and often plays without a plan, but never lets a winning partner down."""
    action = normal(view)
    if action.type == "bid":
        return view.legal[1]
    if action.type != "play":
        return action
    table = table_of(view)
    partner_wins = table.count and table.turn and table.winner
    return action if partner_wins or rng.random() < 0.5 else rng.choice(view.legal)
