"""Room cards: reserved for a seat on sitting down, spent a block of hands at a time, else given back."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from apps.rooms.blocks import HANDS_PER_BLOCK
from apps.tables.core.change import Change
from apps.tables.core.events import BlockSpent, CardsReleased, CardsReserved
from apps.tables.core.state import Table


def seat_price(table: Table) -> int:
    """What one seat costs for the blocks that are not yet spent."""
    blocks = (table.setup.hands or 0) // HANDS_PER_BLOCK
    return table.setup.cards_per_block * (blocks - table.blocks_spent)


def reserved(table: Table) -> Counter[int]:
    """The cards that this table holds of each payer."""
    seats = Counter(payer for payer in table.payers if payer is not None)
    return Counter({payer: count * seat_price(table) for payer, count in seats.items()})


def is_paid_for(table: Table) -> bool:
    return not _block_is_due(table) or None not in table.payers


def _block_is_due(table: Table) -> bool:
    return table.setup.cards_per_block > 0 and table.played // HANDS_PER_BLOCK >= table.blocks_spent


def reserve(change: Change, payer: int, seats: Iterable[int]) -> None:
    """Cover those of these seats that nobody covers yet."""
    table = change.table
    uncovered = tuple(seat for seat in seats if table.payers[seat] is None)
    if uncovered and table.setup.cards_per_block:
        change.add(CardsReserved(payer, uncovered, len(uncovered) * seat_price(table)))


def reserve_owners_share(change: Change) -> None:
    """Every seat, or with AA the bots'."""
    table = change.table
    if table.setup.owner is not None:
        bots = [number for number, seat in table.occupied.items() if not seat.human]
        reserve(change, table.setup.owner, bots if table.setup.split else range(len(table.seats)))


def release(change: Change, seats: Iterable[int]) -> None:
    by_payer: dict[int, list[int]] = defaultdict(list)
    for seat in seats:
        if (payer := change.table.payers[seat]) is not None:
            by_payer[payer].append(seat)
    for payer, covered in sorted(by_payer.items()):
        change.add(CardsReleased(payer, tuple(covered), len(covered) * seat_price(change.table)))


def spend_block_if_due(change: Change) -> None:
    table = change.table
    if _block_is_due(table):
        seats = Counter(payer for payer in table.payers if payer is not None)
        change.add(BlockSpent({payer: seats[payer] * table.setup.cards_per_block for payer in sorted(seats)}))
