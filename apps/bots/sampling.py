"""Deals of the unseen cards that agree with what a seat has seen, the likelier ones more often.

A set of cards is an integer with a bit for each. Drawing deals at random and weighting them would waste most
draws, so a Metropolis chain walks among them instead, swapping two cards at a time.
"""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

_WARM_UP = 120  # swaps tried before the first deal
_STRIDE = 11  # and between two deals
_CHAIN = 24  # deals from one start


class Pile(NamedTuple):
    """Somewhere that unseen cards lie: another seat's hand, or the kitty."""

    size: int
    allowed: int  # the cards that it can hold
    likelihood: Callable[[int], float]  # of what was seen, if it held these cards; above zero


def each(cards: int) -> list[int]:
    """The cards one by one, from the lowest."""
    found = []
    while cards:
        found.append(cards & -cards)
        cards &= cards - 1
    return found


def deals(unseen: int, piles: Sequence[Pile], key_cards: int, rng: Random) -> Iterator[list[int]]:
    """A short run of deals, or none if the cards cannot lie so. `key_cards` are moved more often."""
    cards = each(unseen)
    where = _any_deal(cards, piles, rng)
    if where is None:
        return
    held = [sum(card for card in cards if where[card] == at) for at in range(len(piles))]
    allowed, likelihoods = [pile.allowed for pile in piles], [pile.likelihood for pile in piles]
    weights = [likelihood(cards) for likelihood, cards in zip(likelihoods, held, strict=True)]
    keys = each(unseen & key_cards)
    movers = cards + keys * (len(cards) // (2 * len(keys)) if keys else 0)
    random = rng.random
    for swaps in (_WARM_UP, *[_STRIDE] * (_CHAIN - 1)):
        for _ in range(min(swaps, 4 * len(cards))):
            one, other = movers[int(random() * len(movers))], cards[int(random() * len(cards))]
            here, there = where[one], where[other]
            if here == there or not one & allowed[there] or not other & allowed[here]:
                continue
            mine, yours = held[here] ^ one ^ other, held[there] ^ one ^ other
            my_weight, your_weight = likelihoods[here](mine), likelihoods[there](yours)
            if random() * weights[here] * weights[there] < my_weight * your_weight:
                held[here], held[there], weights[here], weights[there] = mine, yours, my_weight, your_weight
                where[one], where[other] = there, here
        yield held[:]


def _any_deal(cards: list[int], piles: Sequence[Pile], rng: Random) -> dict[int, int] | None:
    """Each card's pile. A card that finds no room pushes another on, as in bipartite matching."""
    room = [pile.size for pile in piles]
    where: dict[int, int] = {}

    def place(card: int, tried: set[int]) -> bool:
        fitting = [at for at, pile in enumerate(piles) if card & pile.allowed and at not in tried]
        if any(weights := [room[at] for at in fitting]):
            where[card] = at = rng.choices(fitting, weights)[0]
            room[at] -= 1
            return True
        tried.update(fitting)
        for other, at in list(where.items()):
            if at in fitting and place(other, tried):
                where[card] = at
                return True
        return False

    return where if all(place(card, set()) for card in rng.sample(cards, len(cards))) else None
