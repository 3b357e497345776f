"""Rules of thumb for what comes before the play: bidding, burying and naming trumps."""

from apps.bots.sampling import each
from apps.bots.sandayi.bits import ACES, SIDE_SUITS, TRUMPS, WORTH
from apps.rules.cards import SUITS
from apps.rules.sandayi.hand import KITTY_SIZE
from apps.rules.sandayi.scoring import BIDS

# The strength from which each bid is made when nothing lower is allowed, and from which it is made freely.
# Both are fitted to playouts. The lowest bids are a little bold, or tables would deal again half the time.
NEEDED = dict(zip(BIDS, (8.6, 9.8, 11.0, 12.2, 13.0), strict=True))
AMPLE = dict(zip(BIDS, (8.6, 11.2, 12.6, 13.6, 15.0), strict=True))

_BIG_WORTH = [1.9 * (big & 15).bit_count() + 2.3 * (big >> 4 & 1) + 2.4 * (big >> 5) for big in range(64)]
_ACES_AND_KINGS = 0xC00C00C00C00


def strength(cards: int) -> float:
    """A point count, the same in every layout: the longest suit, the jokers, 2s, aces and kings."""
    longest = max(
        (cards & 0xFFF).bit_count(),
        (cards & 0xFFF000).bit_count(),
        (cards & 0xFFF000000).bit_count(),
        (cards & 0xFFF000000000).bit_count(),
    )
    return longest + _BIG_WORTH[cards >> 48] + 0.7 * (cards & _ACES_AND_KINGS).bit_count()


def usual_bid(cards: int, floor: int) -> int:
    """0 to pass."""
    count = strength(cards)
    if floor not in NEEDED or count < NEEDED[floor]:
        return 0
    return max([floor, *(bid for bid in BIDS if count >= AMPLE[bid])])


def suits_by_merit(cards: int) -> list[str]:
    """For cards laid out with ♠ as trumps: the longest suit first, and of equal ones the higher."""

    def merit(suit: str) -> tuple[int, int]:
        held = cards >> 12 * (3 - SUITS.index(suit)) & 0xFFF
        return held.bit_count(), held

    return sorted(SUITS, key=merit, reverse=True)


def burial_order(hand: int) -> list[int]:
    """The cards from the first to bury to the last: points, then short suits; winners and trumps stay."""
    ranked = []
    for suit in SIDE_SUITS:
        cards, winner = hand & suit, suit & ACES
        for card in reversed(each(cards)):
            wins = card == winner
            winner >>= wins
            ranked.append((wins, -WORTH[card], cards.bit_count(), card))
    return [card for *_, card in sorted(ranked)] + each(hand & TRUMPS)


def usual_burial(hand: int) -> int:
    return sum(burial_order(hand)[:KITTY_SIZE])
