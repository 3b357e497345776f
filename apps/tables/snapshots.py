"""A whole table as text, so that loading need not fold its log from the start. This is a stored format.

Between hands it is the table. In a hand it is a pair: the table without its play, and what rebuilds the play.
"""

import msgspec
from msgspec.structs import replace

from apps.common.sql import as_json
from apps.rules.actions import Action
from apps.rules.game import Deal
from apps.rules.shuffle import Shuffle
from apps.tables.core.state import Pause, Play, Stored, Table, Timer


class _StoredPlay(Stored, frozen=True):
    """`Play`, with the hand as its deal and moves."""

    id: str
    deal: Deal
    moves: tuple[tuple[int, Action], ...]
    shuffle: Shuffle
    clock: Timer
    notice: str | None = None
    pause: Pause | None = None


_BESIDE_THE_HAND = [name for name in Play.__struct_fields__ if name != "hand"]
_decoder: msgspec.json.Decoder[Table | tuple[Table, _StoredPlay]] = msgspec.json.Decoder(
    Table | tuple[Table, _StoredPlay]
)


def write(table: Table) -> str:
    if (play := table.play) is None:
        return as_json(table)
    moves = tuple((move.seat, move.action) for move in play.hand.moves)
    stored = _StoredPlay(
        deal=play.hand.deal, moves=moves, **{name: getattr(play, name) for name in _BESIDE_THE_HAND}
    )
    return as_json((replace(table, play=None), stored))


def read(text: str | bytes) -> Table:
    snapshot = _decoder.decode(text)
    if isinstance(snapshot, Table):
        return snapshot
    table, stored = snapshot
    hand = table.game.start(stored.deal)
    for seat, action in stored.moves:
        hand = hand.apply(seat, action)
    return replace(table, play=Play(hand=hand, **{name: getattr(stored, name) for name in _BESIDE_THE_HAND}))
