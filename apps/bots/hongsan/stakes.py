"""What a playout pays the seat that imagined it."""

from apps.bots.hongsan.groups import BIT, BLACK_CARDS, RED_CARDS
from apps.bots.hongsan.table import Table
from apps.rules.catalog import GAMES
from apps.rules.game import Deal, View
from apps.rules.hongsan.plays import RED_THREES
from apps.rules.hongsan.scoring import red_count, shares

_HOLDINGS = {
    sum(BIT[card] for card in cards): cards for cards in ((), RED_THREES[:1], RED_THREES[1:], RED_THREES)
}


class Stakes:
    def __init__(self, view: View) -> None:
        self.seat = view.seat
        self._paying_blacks = 0 if view.options["black_threes_free"] else BLACK_CARDS
        nothing = ((),) * (GAMES[view.game].seats - 1)
        # The rules settle shares and counts from the red 3s alone.
        deals = {
            reds: Deal(view.game, view.options, 0, (cards, *nothing)) for reds, cards in _HOLDINGS.items()
        }
        self._share = {reds: shares(deal)[0] for reds, deal in deals.items()}
        self._count = {reds: red_count(deal, deal.hands[0]) for reds, deal in deals.items()}

    def declared(self, said: dict[int, int]) -> int:
        """Given the cards that each declaring seat showed. Without a red 3 it is 扎股, which counts 1."""
        return sum(
            (self._count[cards & RED_CARDS] or 1) + (cards & self._paying_blacks).bit_count()
            for cards in said.values()
        )

    def score(self, table: Table, dealt: list[int], declared: int) -> int:
        """For a hand that has been played out."""
        assert table.first_out is not None
        red_wins = not table.holders & table.reds
        if red_wins != bool(table.reds >> table.first_out & 1):
            return 0
        share = self._share[dealt[self.seat] & RED_CARDS]
        if red_wins:
            return share * (declared + table.holders.bit_count())
        caught = sum(cards for cards, size in zip(dealt, table.sizes, strict=True) if size)
        return -share * (declared + self._count[caught & RED_CARDS])
