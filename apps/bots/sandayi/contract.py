"""Rules of thumb for what comes before the play: bidding, burying and naming trumps."""

from apps.bots.sandayi.bits import POINTS, SIDE_SUITS, TRUMPS, bits_of, each, points
from apps.rules.cards import JOKERS, SUITS, Card, Cards
from apps.rules.sandayi.hand import KITTY_SIZE

P = dict(t60=9, t65=10, t70=11, t75=12, t80=13, ace=20, pt=3, length=2, king=10)  # noqa: C408

_HONOURS = {
    "RJ": 3.0,
    "BJ": 2.5,
    **{suit + "2": 1.8 for suit in SUITS},
    **{suit + "A": 0.5 for suit in SUITS},
}
_ACES = sum(1 << 11 << shift for shift in (0, 12, 24))


def longest_suit(cards: Cards) -> str:
    def merit(suit: str) -> tuple[float, int]:
        trumps = bits_of(cards, suit) & TRUMPS
        return trumps.bit_count(), trumps

    return max(SUITS, key=merit)


def _is_plain(card: Card) -> bool:
    return card not in JOKERS and card[1] != "2"


def strength(cards: Cards) -> float:
    """A point count for the twelve cards dealt."""
    suits = [card[0] for card in cards if _is_plain(card)]
    return sum(_HONOURS.get(card, 0) for card in cards) + max(map(suits.count, SUITS))


def highest_bid(count: float) -> int:
    """The most that a hand of this strength is worth bidding, or 0."""
    return max((bid for bid in (60, 65, 70, 75, 80) if count >= P[f"t{bid}"]), default=0)


def usual_bid(count: float, floor: int) -> int:
    bid = highest_bid(count)
    return bid if bid >= floor else 0


def usual_burial(hand: int) -> int:
    """Keep trumps and winners; of the rest, bury points and short suits first."""
    ranked = []
    for suit in SIDE_SUITS:
        cards = hand & suit
        length, winner = cards.bit_count(), suit & _ACES
        for card in reversed(each(cards)):
            keep = P["length"] * length + (card.bit_length() - 1) % 12 * 0.1
            if card == winner:
                keep += P["ace"] if card & _ACES else P["king"]
                winner >>= 1
            elif card & POINTS:
                keep -= P["pt"] * points(card) / 5
            ranked.append((keep, card))
    spare = [card for _, card in sorted(ranked)] + each(hand & TRUMPS)
    return sum(spare[:KITTY_SIZE])
