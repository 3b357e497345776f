"""What friends decide together: dissolving the room, and pausing a hand."""

from msgspec.structs import replace

from apps.common.refusal import Refusal
from apps.tables.core import endings
from apps.tables.core.change import Change
from apps.tables.core.commands import CastVote, Propose, Resume
from apps.tables.core.events import Paused, Resumed, VoteSet
from apps.tables.core.state import Pause, Vote

VOTE_SECONDS = 60
PAUSE_SECONDS = 15 * 60


def propose(change: Change, command: Propose) -> None:
    table = change.table
    change.seat_of(command.player)
    if table.public:
        raise Refusal("public_table", "公共场不能解散或暂停", 403)
    if table.vote and table.vote.motion == command.motion:  # two people had the same thought
        cast(change, CastVote(agree=True, player=command.player))
        return
    if table.vote:
        raise Refusal("vote_open", "正在投票，请先表态")
    if command.motion == "pause" and (table.play is None or table.play.pause):
        raise Refusal("nothing_to_pause", "现在没有在打牌，不用暂停")
    change.add(VoteSet(Vote(command.motion, (command.player,), change.timer(VOTE_SECONDS))))


def cast(change: Change, command: CastVote) -> None:
    change.seat_of(command.player)
    if (vote := change.table.vote) is None:
        raise Refusal("stale", "投票已经结束了")
    if not command.agree:
        change.add(VoteSet(None))
    elif command.player not in vote.agreed:
        change.add(VoteSet(replace(vote, agreed=(*vote.agreed, command.player))))


def count(change: Change) -> None:
    """Carry the motion once every connected person has agreed; somebody dropping out can complete that."""
    if (vote := change.table.vote) is None:
        return
    connected = {seat.person.id for seat in change.table.humans.values() if seat.online}
    if change.table.seat_of(vote.agreed[0]) is None:
        change.add(VoteSet(None))
    elif connected and connected <= set(vote.agreed):
        if vote.motion == "dissolve":
            endings.dissolve(change)
        else:
            change.add(Paused(Pause(change.now, change.timer(PAUSE_SECONDS))))


def clock_ends(change: Change) -> None:
    """Between hands, silence is consent."""
    if change.table.play:
        change.add(VoteSet(None))
    else:
        endings.dissolve(change)


def resume(change: Change, command: Resume) -> None:
    change.seat_of(command.player)
    if change.table.play and change.table.play.pause:
        end_pause(change)


def end_pause(change: Change) -> None:
    change.add(Resumed(change.now))
