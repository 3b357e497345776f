"""Results that nobody played, for rankings."""

from django.utils import timezone

from apps.daily import recording, rounds
from apps.daily.models import DEALS, Board, Result


def bare_round(day=None, game="sandayi"):
    round = rounds.round_on(day or rounds.today(), game)
    for number in range(1, DEALS + 1):
        board = {"candidate": number, "seed": f"{number:064x}", "opener": 0, "par": 3, "par_record": {}}
        Board.objects.get_or_create(board, round=round, number=number)
    return round


def scored(round, player, *scores):
    entry = recording.held_entry(round.pk, player.pk)
    for board, score in zip(round.boards.order_by("number"), scores, strict=False):
        Result.objects.create(entry=entry, board=board, score=score, hand_id="", ended_at=timezone.now())
        recording.add_to_tallies([(board.pk, score)], +1)
    recording.restate(entry)
