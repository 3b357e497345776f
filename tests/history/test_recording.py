import pytest
from django.db import IntegrityError, connection, transaction

from apps.history.matches import last_match
from apps.history.recording import record_hand
from tests.history.hands import finished, players, recorded

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(("game", "people"), [("sandayi", 1), ("hongsan6", 6)])
def test_recording_takes_one_statement_or_on_sqlite_five(django_assert_num_queries, game, people):
    hand = finished(players(*"甲乙丙丁戊己"[:people]), game, room_kind="public")
    with django_assert_num_queries(1 if connection.vendor == "postgresql" else 5):
        record_hand(hand)


def test_a_hand_cannot_be_recorded_twice():
    (me,) = players("我")
    hand = recorded([me])
    with pytest.raises(IntegrityError), transaction.atomic():
        record_hand(hand)
    assert last_match(me.pk).hands == 1


def test_the_last_match_sums_my_hands_whichever_seat_i_had():
    me, other = players("我", "你")
    assert last_match(me.pk) is None
    recorded([me], room_id=1)
    first, second = recorded([me, other], seed=2, room_id=2), recorded([other, me], seed=3, room_id=2)
    match = last_match(me.pk)
    assert (match.room_id, match.hands, match.score) == (2, 2, first.scores[0] + second.scores[1])
