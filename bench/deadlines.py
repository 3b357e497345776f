"""How late deadlines fire: `python -m bench.deadlines`. docs/reliability.md has the method."""

import argparse
import statistics
import sys
from collections import Counter, defaultdict

from apps.tables.core import events
from tests.chaos.stored import read_events
from tests.support.playing import in_hand, seat_room
from tests.support.stack import Stack

LIMIT_MS = 1500
POLICY = {"clock_bid": 2, "clock_play": 2, "clock_disconnect": 20}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.deadlines")
    parser.add_argument("--tables", type=int, default=50)
    tables = parser.parse_args().tables
    lateness, writers = defaultdict(list), Counter()
    with Stack(policy=POLICY) as stack:
        for watcher in [_deserted_table(stack, number) for number in range(tables)]:
            room = watcher.wait_for(lambda state: state["result"])["room"]["id"]
            for kind, seq, due, writer in _fired(stack, room):
                lateness[kind].append(watcher.arrivals[seq] * 1000 - due)
                writers[writer] += 1

    print(f"From the stored deadline to the frame at a player's socket, at {tables} tables:")
    for kind, late in lateness.items():
        figures = f"least {min(late):.0f}, median {statistics.median(late):.0f}, most {max(late):.0f} ms"
        print(f"  {len(late):4} {kind}: {figures}")
    print("Fired by:", dict(writers))
    return int(max(map(max, lateness.values())) > LIMIT_MS)


def _deserted_table(stack, number):
    """One player stays to watch the others' turns run out, and then their time to come back."""
    seats = seat_room(stack, "hongsan5", servers=[stack.servers[number % 2]])
    seats[0].wait_for(in_hand)
    for seat in seats[1:]:
        seat.close()
    return seats[0]


def _fired(stack, room):
    turn_due, absences = 0, {}
    log = stack.sql("SELECT seq, events, writer FROM tables_entry WHERE room_id = %s ORDER BY seq", room)
    for seq, entry, writer in log:
        for event in read_events(entry):
            match event:
                case events.Moved(by="clock"):
                    yield "time-outs", seq, turn_due, writer
                case events.HandEnded() if event.result.fled is not None:
                    yield "disconnections", seq, absences[event.result.fled].due, writer
                    return
                case events.PresenceChanged():
                    absences[event.seat] = event.absence
            if isinstance(event, events.Dealt | events.Moved):
                turn_due = event.clock.due


if __name__ == "__main__":
    sys.exit(main())
