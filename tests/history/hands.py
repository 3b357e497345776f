"""Real hands for tests: dealt from a seed, played at random, and recorded."""

import hashlib
import itertools
import random

from django.utils import timezone

from apps.accounts.models import Player
from apps.history.recording import FinishedHand, Participant, record_hand
from apps.rules.catalog import GAMES
from apps.rules.game import FINISHED
from apps.rules.options import complete
from apps.rules.records import write_record
from apps.rules.shuffle import Shuffle

PENALTY = 3
_deal_numbers = itertools.count(1)


def players(*nicknames):
    return [Player.objects.create(nickname=nickname) for nickname in nicknames]


def shuffle_for(game_id, seed, redeals=0, opener=None):
    entropy = ("a1" * 16, *[""] * (GAMES[game_id].seats - 2), "0f" * 16)
    return Shuffle(hashlib.sha256(str(seed).encode()).hexdigest(), entropy, redeals, opener)


def play(game_id="sandayi", seed=1, **options):
    """A finished hand and its shuffle."""
    game, dice = GAMES[game_id], random.Random(seed)
    for redeals in itertools.count():
        shuffle = shuffle_for(game_id, seed, redeals)
        hand = game.start(game.deal(complete(game.options, options), shuffle.draws(), None))
        while hand.turn is not None:
            choices = [action for action in hand.legal() if action.type not in ("bury", "concede")]
            hand = hand.apply(hand.turn, dice.choice(choices) if choices else hand.auto())
        if hand.phase == FINISHED:
            return hand, shuffle
    raise AssertionError


def finished(people, game="sandayi", seed=1, room_id=1, ending="played", fled=None, **changes):
    """`people` take the first seats and bots the rest."""
    hand, shuffle = play(game, seed)
    seats = range(GAMES[game].seats)
    played = ending == "played"
    sitting = [Participant(player.pk, player.nickname, player.pk) for player in people]
    fields = {
        "hand_id": f"{room_id}-{next(_deal_numbers)}",
        "room_id": room_id,
        "room_code": f"{room_id + 380000:06}",
        "room_kind": "friends",
        "number": 1,
        "record": write_record(hand.deal, hand.moves if played else hand.moves[:9], shuffle),
        "ending": ending,
        "fled": fled,
        "seats": (*sitting, *(Participant(None, f"电脑{seat}", -seat) for seat in seats[len(people) :])),
        "scores": hand.outcome().scores if played else tuple(-PENALTY * (seat == fled) for seat in seats),
        "roles": hand.outcome().roles if played else ("",) * len(seats),
        "counted": True,
        "stake": 0,
        "tax_percent": 0,
        "coins": (),
        "taxes": (),
        "ended_at": timezone.now(),
    }
    return FinishedHand(**fields | changes)


def recorded(people, *arguments, **changes):
    record_hand(hand := finished(people, *arguments, **changes))
    return hand


def record_an_evening(player_id):
    """A bit of everything, for pages to show: rooms from PLAYER_ID00, with the hands ROOM-1 and on."""
    people = [
        Player.objects.get(id=player_id),
        *players("王婶", "一个名字特别特别长的牌友", "二丫", "WWWWWWWWWWWW"),
    ]
    coins = {"stake": 100, "coins": (5700, -1800, -1800, -2400), "taxes": (300, 0, 0, 0)}
    rooms = [
        ("sandayi", 4, 8, {}),
        ("hongsan5", 5, 3, {"room_kind": "public"}),
        ("hongsan6", 1, 2, {"room_kind": "practice", "counted": False}),
        ("sandayi", 4, 2, {"room_kind": "public", **coins}),
        ("sandayi", 3, 2, {"ending": "fled", "fled": 0}),
    ]
    for room_id, (game, sitting, hands, more) in enumerate(rooms, start=player_id * 100):
        for number in range(1, hands + 1):
            hand_id = f"{room_id}-{number}"
            recorded(people[:sitting], game, number, room_id, number=number, hand_id=hand_id, **more)
