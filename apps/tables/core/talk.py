from apps.common.refusal import Refusal
from apps.tables.core.change import Change
from apps.tables.core.commands import Say
from apps.tables.core.events import Said
from apps.tables.core.state import Remark
from apps.tables.phrases import PHRASES

QUIET_MS = 3_000


def say(change: Change, command: Say) -> None:
    table, seat = change.table, change.seat_of(command.player)
    if command.phrase not in PHRASES:
        raise Refusal("unknown_phrase", "只能发现成的短语和表情", 400)
    if any(remark.seat == seat and change.now - remark.at < QUIET_MS for remark in table.remarks):
        raise Refusal("too_fast", "说得太快了，歇一下", 429)
    change.add(Said(Remark(seat, command.phrase, change.before.seq + 1, change.now)))
