from apps.rules.cards import DECK, Cards, in_deck_order
from apps.rules.game import Deal, Game
from apps.rules.hongsan.hand import HongsanHand, holder_of
from apps.rules.hongsan.plays import Ranking
from apps.rules.options import Option, Options, Preset
from apps.rules.shuffle import Draws


def _switch(key: str, label: str, off: str, on: str) -> Option:
    return Option(key, label, ((False, off), (True, on)))


_REMOVE_SIXES = _switch("remove_sixes", "去掉6", "用整副牌", "去掉四张6，每人10张")
_RED_PAIR_BOMB = _switch("red_pair_bomb", "双3", "双3是最大的对子", "亮了方块3，双3和双王一样大")
_HEART_FIVE_LEADS = _switch("heart_five_leads", "第一手", "有红桃5的先出，出什么都行", "第一手必须带红桃5")
_HEART_THREE_DOUBLES = _switch("heart_three_doubles", "红桃3", "红桃3算 1 分", "红桃3算 2 分")
_BLACK_THREE_BLUFF = _switch("black_three_bluff", "黑3", "黑3不骗人", "黑3可以骗人")
_SHOW_COUNTS = _switch("show_counts", "剩余张数", "不显示别人剩几张", "显示别人剩几张")

_DATONG = (_REMOVE_SIXES, _RED_PAIR_BOMB, _HEART_FIVE_LEADS, _HEART_THREE_DOUBLES)


class Hongsan(Game):
    family = "hongsan"
    tagline = "亮3扎股"
    ready_on_sitting = True

    def deck(self, options: Options) -> Cards:
        return tuple(card for card in DECK if card[1] != "6") if options.get("remove_sixes") else DECK

    def hand_sizes(self, options: Options) -> list[int]:
        deck = self.deck(options)
        return sorted(len(deck[seat :: self.seats]) for seat in range(self.seats))

    def deal(self, options: Options, draws: Draws, opener: int | None) -> Deal:
        deck, seats = draws.shuffled(self.deck(options)), self.seats
        served_first = draws.below(seats) if opener is None else (opener + 1) % seats
        hands = tuple(in_deck_order(deck[(seat - served_first) % seats :: seats]) for seat in range(seats))
        return Deal(self.id, options, holder_of("HA", hands) if opener is None else opener, hands)

    def start(self, deal: Deal) -> HongsanHand:
        six = self.seats == 6
        ranking = Ranking(diamond_promoted=six, red_pair_is_rocket=six or bool(deal.options["red_pair_bomb"]))
        return HongsanHand(deal, deal.hands, "declare", deal.first, ranking=ranking)


class FivePlayers(Hongsan):
    id = "hongsan5"
    name = "五人捉红三"
    emblem = ("S4", "D3", "H3")
    seats = 5
    options = (*_DATONG, _BLACK_THREE_BLUFF, _SHOW_COUNTS)
    presets = (Preset("大同打法", {option.key: True for option in _DATONG}),)


class SixPlayers(Hongsan):
    id = "hongsan6"
    name = "六人捉红三"
    emblem = ("D3", "H3", "RJ")
    seats = 6
    options = (_HEART_FIVE_LEADS, _BLACK_THREE_BLUFF, _SHOW_COUNTS)


FIVE_PLAYERS, SIX_PLAYERS = FivePlayers(), SixPlayers()
