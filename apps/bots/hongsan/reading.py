"""What one seat's view says of the hand, turned into bits."""

from apps.bots.hongsan.groups import BIT, RED_CARDS, Grouping, bits_of, group_of, grouping_for
from apps.bots.hongsan.table import Table
from apps.rules.catalog import GAMES
from apps.rules.game import View
from apps.rules.hongsan.plays import Ranking


def grouping_of(view: View, shown: int) -> Grouping:
    six = GAMES[view.game].seats == 6
    return grouping_for(Ranking(six or bool(shown & BIT["D3"]), six or bool(view.options["red_pair_bomb"])))


def opens_with_fives(view: View) -> bool:
    return bool(view.options["heart_five_leads"]) and view.board["leader"] is None


class Reading:
    def __init__(self, view: View) -> None:
        game = GAMES[view.game]
        self.view, self.seats = view, game.seats
        self.hand = bits_of(view.hand)
        self.shown, self.played = [0] * game.seats, [0] * game.seats
        for seat, action in view.moves:
            (self.played if action.type == "play" else self.shown)[seat] |= bits_of(action.cards)
        self.grouping = grouping_of(view, sum(self.shown))
        self.unseen = bits_of(game.deck(view.options)) & ~sum(self.played) & ~self.hand

        marks = view.board["marks"]
        self.known = sum(1 << seat for seat, mark in enumerate(marks) if mark["side"])
        self.first_out = next((seat for seat, mark in enumerate(marks) if mark["place"] == 1), None)
        # Counted from the plays. Of five seats one was dealt a card less, and may stand one too high here.
        most = game.hand_sizes(view.options)[-1]
        self.sizes: list[int] = list(view.board["counts"] or ()) or [
            0 if mark["place"] else most - played.bit_count()
            for mark, played in zip(marks, self.played, strict=True)
        ]
        self.sizes[view.seat] = len(view.hand)

    def stakes_before(self, seat: int) -> int:
        earlier = self.view.moves[: (seat - self.view.first) % self.seats]
        return sum(action.type == "stake" for _, action in earlier)

    def table(self, hands: list[int], sizes: list[int]) -> Table:
        """The position, if the seats held these cards."""
        view, grouping = self.view, self.grouping
        table = Table([], sizes, [], [], reds=0, known=self.known, holders=0, turn=view.seat)
        for seat, cards in enumerate(hands):
            red = bool((cards | self.played[seat]) & RED_CARDS)
            masked = red and not self.known >> seat & 1 and not view.options["black_three_bluff"]
            odd = grouping.odd(cards)
            table.hands.append(grouping.groups(cards))
            table.telling.append(odd.red if cards & RED_CARDS & ~self.shown[seat] else 0)
            table.barred.append(odd.black if masked else 0)
            table.reds |= red << seat
            table.holders |= bool(sizes[seat]) << seat
        if standing := view.board["standing"]:
            table.standing, table.owner = group_of(standing["cards"], grouping.ranking), standing["seat"]
        table.first_out = self.first_out
        return table

    def own_table(self) -> Table:
        """The position as this seat sees it: its own cards and those shown, and nothing guessed."""
        hands = [shown & ~played for shown, played in zip(self.shown, self.played, strict=True)]
        hands[self.view.seat] = self.hand
        table = self.table(hands, self.sizes[:])
        # A red 3 that has not been seen is with some other seat; the rules of thumb never ask which.
        table.telling[self.view.seat - 1] |= self.unseen & RED_CARDS & ~sum(self.shown)
        return table
