"""A seat's view of the card play, turned into bits."""

from apps.bots.sandayi.bits import BIT
from apps.bots.sandayi.playout import Table
from apps.rules.game import View


def table_of(view: View) -> Table:
    table, bit = Table(), BIT[view.board["trump"]]
    for _, action in view.moves:
        if action.type == "play":
            table.play(bit[action.cards[0]])
    return table
