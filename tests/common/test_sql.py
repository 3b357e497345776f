import pytest

from apps.accounts.models import Player
from apps.common import sql
from apps.policy.models import Policy
from apps.rooms.models import Room
from tests.tables.stored import friends_table


def columns(row):
    return [(type(value), value) for name, value in vars(row).items() if name != "_state"]


def test_a_row_read_with_plain_sql_is_what_the_orm_gives(make_player):
    friends_table([make_player()])
    Policy.objects.get_or_create(id=1)
    for model in Player, Room, Policy:
        stored = model.objects.get()
        assert columns(sql.get(model, stored.pk)) == columns(stored)


def test_a_missing_row_is_none_or_the_models_own_error(db):
    assert sql.first(Room, "WHERE id = %s", 1) is None
    with pytest.raises(Room.DoesNotExist):
        sql.get(Room, 1)


def test_a_plain_statement_is_logged_with_its_text_however_often_it_runs(db, django_assert_num_queries):
    with django_assert_num_queries(12) as logged:
        for _ in range(12):
            sql.rows("SELECT id FROM policy_policy")
    assert {query["sql"] for query in logged} == {"SELECT id FROM policy_policy"}
