"""Keeps what a release stores, for later code to be tested against. docs/testing.md says when and how.

It runs once for each release, on that release's own `apps` and `tests`.
"""

import json
import lzma
import os
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.conf import settings  # noqa: E402
from django.core.management import call_command  # noqa: E402

from apps.accounts import credentials, players  # noqa: E402
from apps.common.database import migrate  # noqa: E402
from apps.history.models import PlayedHand  # noqa: E402
from apps.lobby import friends, matchmaking  # noqa: E402
from apps.policy import current  # noqa: E402
from apps.policy.models import Policy  # noqa: E402
from apps.rooms.models import TableKind  # noqa: E402
from apps.rules.catalog import GAMES  # noqa: E402
from apps.rules.referee import verdict  # noqa: E402
from apps.tables import door, leases, log, sweep, world  # noqa: E402
from apps.tables.core import commands as c  # noqa: E402
from apps.tables.core.frames import Frames  # noqa: E402
from apps.tables.models import Head, Lease  # noqa: E402
from apps.tables.phrases import PHRASES  # noqa: E402
from apps.wallet.models import Wallet  # noqa: E402
from tests.payments.buying import order_for  # noqa: E402
from tests.support.wechat import StandIn  # noqa: E402
from tests.tables.paper import SERVER  # noqa: E402
from tests.tables.stored import arrival, next_move, play_out, play_until, start  # noqa: E402

NAMES = ("老张", "王姐", "小李", "赵叔", "二丫", "大刘")


class Evening:
    """Tables in every state that a server may be stopped in. Its clock moves only in `wait`."""

    def __init__(self):
        self.now = world.now_ms() - 3_600_000
        self.rooms = {}
        self.tokens = {}

    def wait(self, seconds):
        for _ in range(seconds):
            self.now += 1000
            leases.renew(SERVER)
            sweep.regular_sweep()

    def guests(self, count):
        guests = [players.create_player(name) for name in NAMES[:count]]
        self.tokens |= {guest.pk: credentials.issue_token(guest) for guest in guests}
        return guests

    def friends(self, name, game, options=None, payer="owner", pace="normal", people=None):
        owner, *others = self.guests(people or GAMES[game].seats)
        table = friends.create_room(arrival(owner), game, 4, options or {}, payer, pace)
        for guest in others:
            door.submit(table.setup.room_id, arrival(guest))
        return self._named(name, table)

    def practice(self, name, game, level):
        return self._named(name, friends.start_practice(arrival(*self.guests(1)), game, level, {}))

    def public(self, name, game, stake, people=None):
        kind = TableKind.objects.get(game=game, stake=stake)
        for guest in self.guests(people or GAMES[game].seats):
            table = matchmaking.seat_with_strangers(kind.pk, arrival(guest))
        return self._named(name, table)

    def _named(self, name, table):
        self.rooms[name] = table.setup.room_id
        return table.setup.room_id

    def play(self):
        self._with_clocks_running_out()
        self._ended()
        for game, level in zip(GAMES, ("easy", "normal", "strong"), strict=True):
            self._of_each_kind(game, level)
        self._between_hands()

    def _with_clocks_running_out(self):
        room = self.public("public, filled with bots, after time-outs and an outage", "sandayi", 0, people=1)
        door.submit(room, c.Presence(SERVER, frozenset(self.tokens)))
        self.wait(15)
        start(room)
        self.wait(45)
        self.now += 20_000
        self.wait(2)

    def _ended(self):
        room = self.friends("finished", "sandayi", payer="split")
        for _ in range(4):
            play_out(start(room))
        room = self.friends("dissolved in mid-hand", "hongsan5")
        moves(start(room), 8)
        ask(room, 0, c.Propose, "dissolve")
        for seat in range(1, 5):
            ask(room, seat, c.CastVote, True)
        room = self.friends("a seat held after a flight", "sandayi")
        table = moves(start(room), 12)
        ask(room, 2, c.Flee, table.play.id, seen_by(table, 2)["penalty"]["points"])

    def _of_each_kind(self, game, level):
        unusual = {option.key: option.choices[-1][0] for option in GAMES[game].options}
        room = self.friends(f"friends, {game}, second hand", game, unusual, "split", "slow")
        play_out(start(room))
        moves(start(room), 14)
        ask(room, 1, c.Say, next(iter(PHRASES)))
        ask(room, 2, c.SetAuto, True)

        room = self.friends(f"friends, {game}, voting in mid-hand", game)
        moves(start(room), 9)
        ask(room, 0, c.Propose, "pause")
        for seat in range(1, GAMES[game].seats):
            ask(room, seat, c.CastVote, True)
        if game != "hongsan6":  # which stays paused
            ask(room, 1, c.Resume)
        ask(room, 1, c.Propose, "dissolve")
        ask(room, 2, c.CastVote, True)

        moves(start(self.practice(f"practice, {game}", game, level)), 4)

        room = self.public(f"public, {game}, second hand", game, 10)
        play_out(start(room))
        table = moves(start(room), 20)
        door.submit(room, c.Presence(SERVER, frozenset(seat.person.id for seat in table.seats[1:])))

    def _between_hands(self):
        room = self.friends("friends, voting between hands", "sandayi", people=3)
        ask(room, 2, c.Leave)
        ask(room, 0, c.Remove, 1)
        for _ in range(3):
            ask(room, 0, c.AddBot)
        door.submit(room, c.Ready("c0ffee", player=log.load(room).at(0).person.id))
        play_out(start(room))
        door.submit(room, c.Presence(SERVER, frozenset()))
        ask(room, 0, c.Propose, "dissolve")
        self.friends("friends, waiting for players", "hongsan6", people=2)


def ask(room, seat, request, *arguments):
    return door.submit(room, request(*arguments, player=log.load(room).at(seat).person.id))


def moves(table, count):
    return play_until(table, lambda table: len(table.play.hand.moves) >= count)


def seen_by(table, seat):
    return json.loads(Frames(table, world.current_settings(), world.now_ms()).for_seat(seat))


def buy_cards(paying, hesitating):
    wechat = StandIn()
    settings.WECHAT = wechat.reset("v3")
    settings.ALLOWED_HOSTS = ["testserver"]
    assert wechat.pay(order_for(paying).number).status_code == 200
    order_for(hesitating)


def described(room):
    """What each person saw, and how the release itself went on to finish the hand."""
    table = log.load(room)
    frames = [] if table.closed else [seen_by(table, seat) for seat in table.humans]
    rest = []
    if table.play and table.play.pause:
        table = ask(room, 0, c.Resume)
    while table.play:
        move = next_move(table)
        rest.append(move.action if isinstance(move, c.Act) else move.action.to_json())
        if isinstance(move, c.Act) and table.at(table.play.hand.turn).auto:
            table = ask(room, table.play.hand.turn, c.SetAuto, False)
        table = door.submit(room, move, table)
    ending = {"scores": table.result.scores, "coins": table.result.coins} if rest else None
    return {"room": room, "frames": frames, "rest": rest, "ending": ending}


def write(folder):
    folder.mkdir()
    migrate()
    Policy.objects.update_or_create(id=1, defaults={"welcome_cards": 20})
    current.forget()
    evening = Evening()
    with patch.object(time, "time_ns", lambda: evening.now * 1_000_000):
        leases.renew(SERVER)
        evening.play()
        buy_cards(*evening.guests(2))
        call_command("audit")
        assert Lease.objects.exists()
        assert Head.objects.count() == len(evening.rooms)

        call_command("backup", folder / "backup.zip")
        copy = settings.DATA_DIR / "copy.sqlite3"
        with closing(sqlite3.connect(settings.DATABASES["default"]["NAME"])) as database:
            database.execute("VACUUM INTO ?", [str(copy)])
        (folder / "paizhuo.sqlite3.xz").write_bytes(lzma.compress(copy.read_bytes()))
        records = list(PlayedHand.objects.order_by("pk").values_list("record", flat=True))
        (folder / "records.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in records))
        facts = {
            "tokens": evening.tokens,
            "wallets": list(Wallet.objects.order_by("pk").values()),
            "verdicts": [verdict(record) for record in records],
            "tables": {name: described(room) for name, room in evening.rooms.items()},
        }
    (folder / "facts.json.xz").write_bytes(lzma.compress(json.dumps(facts, default=str).encode()))


if __name__ == "__main__":
    write(Path(sys.argv[1]))
