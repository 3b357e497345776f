import asyncio

from apps.tables import log
from tests.in_process.server import stored
from tests.tables.stored import friends_table, next_row, start


async def test_moves_that_come_together_commit_together_and_a_stale_one_fails_alone(
    server, make_player, monkeypatch
):
    def first_move():
        return next_row(start(friends_table([make_player() for _ in range(4)])))

    rows, batches, append = [await stored(first_move) for _ in range(3)], [], log.append
    await stored(append, rows[1:2])
    monkeypatch.setattr(log, "append", lambda batch: batches.append(len(batch)) or append(batch))
    assert await asyncio.gather(*map(server.hub.writer.append, rows)) == [True, False, True]
    assert batches == [3]
