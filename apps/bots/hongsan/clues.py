"""What each seat's plays and passes suggest, found by asking the rules of thumb what they would have done."""

from dataclasses import dataclass, field

from apps.bots.hongsan.groups import (
    BEATERS,
    BLACK_CARDS,
    BOMBS,
    FIVE,
    PAIRED,
    PAIRS,
    RED_CARDS,
    SINGLES,
    bits_of,
    group_of,
)
from apps.bots.hongsan.playout import usual_play
from apps.bots.hongsan.reading import Reading
from apps.bots.hongsan.table import Table
from apps.bots.hongsan.tactics import CHEAP, SMALL
from apps.bots.sampling import each
from apps.rules.actions import PASS

_TWO_LOSERS = FIVE | FIVE << PAIRED  # they beat nothing, and keep a hand far from going out


@dataclass
class Hints:
    """About one seat, supposing that it is on a given side."""

    unlikely: int = 0  # groups that it would have played earlier, had it held them
    most_losers: int = 99  # small groups; few, once it has begun to spend its high cards
    oddities: int = 0  # plays that this side would not make with any hand

    def misfits(self, groups: int) -> float:
        too_many = (groups & SMALL).bit_count() - self.most_losers
        return self.oddities + (groups & self.unlikely).bit_count() + (too_many / 2 if too_many > 0 else 0)


@dataclass
class Clues:
    as_gu: Hints = field(default_factory=Hints)
    as_red: Hints = field(default_factory=Hints)
    surprises: int = 0  # plays that the hints had ruled out: the seat does not share our habits
    not_red: bool = False  # for certain


def gather(reading: Reading) -> list[Clues]:
    """Goes through the hand again, on a table that holds only what was public at each turn."""
    view, seats = reading.view, reading.seats
    found = [Clues() for _ in range(seats)]
    sizes = [size + played.bit_count() for size, played in zip(reading.sizes, reading.played, strict=True)]
    table = Table([0] * seats, sizes, [0] * seats, [0] * seats, 0, 0, holders=(1 << seats) - 1, turn=0)
    seen = sum(reading.shown)
    for seat, action in view.moves[:seats]:
        table.known |= (action != PASS) << seat
        table.reds |= (action.type == "show") << seat
        found[seat].not_red = action.type == "stake"

    for seat, action in view.moves[seats:]:
        clues, cards = found[seat], bits_of(action.cards)
        group = group_of(action.cards, reading.grouping.ranking) if cards else 0
        if seat != view.seat:
            _note(clues, table, seat, group, (seen & RED_CARDS).bit_count())
        if not cards:
            table.standing *= bool(table.yet_to_answer(seat))
            continue
        seen |= cards
        if cards & RED_CARDS:
            table.reds |= 1 << seat
            table.unmask(seat)
        elif cards & BLACK_CARDS and not table.reds >> seat & 1 and not view.options["black_three_bluff"]:
            clues.not_red = True
        table.lay(seat, group)
    return found


def _note(clues: Clues, public: Table, seat: int, group: int, reds_seen: int) -> None:
    known_red = public.reds >> seat & 1
    sides = [(clues.as_gu, False)] * (not known_red) + [(clues.as_red, True)] * (not clues.not_red)
    if group and min(hints.misfits(group) - hints.oddities for hints, _ in sides):
        clues.surprises += 1
    for hints, red in sides:
        if group & SMALL and hints.most_losers:
            hints.most_losers -= 1
        if not public.standing:
            hints.unlikely |= _passed_over(group) if 1 not in public.sizes else 0
            continue
        table = public.copy()
        table.reds |= red << seat
        table.telling[seat - 1] = reds_seen + (red and not known_red) < 2
        _note_answer(hints, table, seat, group)


def _passed_over(lead: int) -> int:
    """The groups that would have been led before this one."""
    if not lead & CHEAP:
        return 0
    return (lead - 1) & PAIRS if lead & PAIRS else (lead - 1) | max(0, (lead >> 1) - 1) << PAIRED


def _note_answer(hints: Hints, table: Table, seat: int, group: int) -> None:
    def answer_with(groups: int) -> int:
        table.hands[seat] = groups
        return usual_play(table, seat)

    if group and answer_with(group | _TWO_LOSERS) != group:
        hints.oddities += answer_with(group | FIVE) != group
        hints.most_losers = min(hints.most_losers, 1)
        return
    rivals = BEATERS[table.standing] & (group - 1) & ~hints.unlikely
    # Bombs are many, and the rules of thumb treat them all alike.
    bombs = rivals & BOMBS
    if bombs and answer_with(bombs & -bombs | group | _TWO_LOSERS) != group:
        hints.unlikely |= bombs
    for rival in each(rivals & (SINGLES | PAIRS)):
        if answer_with(rival | group | _TWO_LOSERS) == group:
            break  # and so for all that are higher
        hints.unlikely |= rival
