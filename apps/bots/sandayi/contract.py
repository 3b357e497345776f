"""Rules of thumb for what comes before the play: bidding, burying and naming trumps."""

from apps.bots.sampling import each
from apps.bots.sandayi.bits import ACES, POINTS, SIDE_SUITS, TRUMPS, WORTH
from apps.rules.cards import SUITS
from apps.rules.sandayi.hand import KITTY_SIZE
from apps.rules.sandayi.scoring import BIDS

P = dict(ace=20, pt=9, length=2, king=20)  # noqa: C408

NEEDED = dict(zip(BIDS, (9.0, 10.0, 11.0, 12.0, 13.0), strict=True))  # the strength for each bid

_BIG_WORTH = [
    1.8 * (big & 0b1111).bit_count() + 2.5 * (big >> 4 & 1) + 3.0 * (big >> 5) for big in range(1 << 6)
]


def strength(cards: int) -> float:
    """A point count, the same in every layout: the longest suit, the jokers, the 2s and the aces."""
    longest = max(
        (cards & 0xFFF).bit_count(),
        (cards & 0xFFF000).bit_count(),
        (cards & 0xFFF000000).bit_count(),
        (cards & 0xFFF000000000).bit_count(),
    )
    return longest + _BIG_WORTH[cards >> 48] + 0.5 * (cards & 0x800800800800).bit_count()


def usual_bid(cards: int, floor: int) -> int:
    """The most that the hand is worth, since nobody speaks twice; 0 to pass."""
    count = strength(cards)
    return max((bid for bid in BIDS if bid >= floor and count >= NEEDED[bid]), default=0)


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
        cards = hand & suit
        length, winner = cards.bit_count(), suit & ACES
        for card in reversed(each(cards)):
            keep = P["length"] * length + (card.bit_length() - 1) % 12 * 0.1
            if card == winner:
                keep += P["ace"] if card & ACES else P["king"]
                winner >>= 1
            elif card & POINTS:
                keep -= P["pt"] * WORTH[card] / 5
            ranked.append((keep, card))
    return [card for _, card in sorted(ranked)] + each(hand & TRUMPS)


def usual_burial(hand: int) -> int:
    return sum(burial_order(hand)[:KITTY_SIZE])
