"""Playing by the rules of thumb, fast enough to finish a hand a thousand times for one decision."""

from apps.bots.sandayi import tactics
from apps.bots.sandayi.table import Table


def usual_card(table: Table, hand: int, buried: int) -> int:
    """For the seat on turn. Only the declarer looks at `buried`."""
    seat, count = table.turn, table.count
    cards = hand & table.suit or hand if count else hand
    if not cards & cards - 1:
        return cards
    out = table.live ^ hand
    if not count:
        return (
            tactics.defender_leads(table, hand, out)
            if seat
            else tactics.declarer_leads(table, hand, out ^ buried)
        )
    if not seat:
        return tactics.declarer_follows(table, cards, out ^ buried)
    if count < seat:
        return tactics.defender_precedes(table, cards, out)
    return tactics.feed(table, cards, out) if table.winner else tactics.defender_follows(table, cards, out)


def play_out(table: Table, hands: list[int], buried: int) -> Table:
    """Finish the hand, emptying `hands`. Afterwards `table.winner` took the last trick."""
    while hand := hands[table.turn]:
        card = usual_card(table, hand, buried)
        hands[table.turn] = hand ^ card
        table.play(card)
    return table
