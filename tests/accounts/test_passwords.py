import json

import pytest
from django.contrib.auth import SESSION_KEY
from rest_framework.test import APIClient

from apps.accounts import bans, passwords
from apps.accounts.models import Player

PASSWORD = "汾酒配刀削面 1958"


def post(client, route, address="198.51.100.1", **body):
    return client.post(
        f"/api/v1/auth/{route}", json.dumps(body), content_type="application/json", REMOTE_ADDR=address
    )


def log_in(username="laozhang", password=PASSWORD, **more):
    return post(APIClient(), "login", username=username, password=password, **more)


def is_signed_in(client):
    return post(client, "nickname", nickname="老张").status_code == 200


def session_of(player):
    client = APIClient()
    client.force_login(player)
    return client


@pytest.fixture
def member(make_player):
    player = make_player()
    passwords.add(player, "laozhang", PASSWORD)
    return player


def test_a_guest_who_adds_a_password_stays_signed_in_and_can_return_from_another_phone(make_player, api_for):
    guest = make_player()
    session, program = session_of(guest), api_for(guest)
    assert post(session, "register", username="LaoZhang", password=PASSWORD).status_code == 204
    assert is_signed_in(session)
    assert is_signed_in(program)

    other_phone = APIClient()
    assert post(other_phone, "login", username=" Ｌaozhang ", password=PASSWORD).json()["token"]
    assert other_phone.session[SESSION_KEY] == str(guest.pk)


def test_a_user_name_is_taken_in_any_case(make_player, api_for):
    Player.objects.create_superuser("Boss", PASSWORD)
    reply = post(api_for(make_player()), "register", username="boss", password=PASSWORD)
    assert (reply.status_code, reply.json()["code"]) == (409, "username_taken")


def test_registering_again_does_not_replace_the_password(member, api_for):
    reply = post(api_for(member), "register", username="other", password="another good one")
    assert reply.json()["code"] == "has_password"
    assert log_in().status_code == 200


@pytest.mark.parametrize(
    ("username", "password", "code"),
    [
        ("a", PASSWORD, "bad_username"),
        ("a" * 33, PASSWORD, "bad_username"),
        ("<b>\x00", PASSWORD, "bad_username"),
        ("老张", "short", "bad_password"),
        ("老张", "12345678", "bad_password"),
        ("老张", "x" * 129, "bad_password"),
        ("老张", "long enough \ud800", "bad_password"),
    ],
)
def test_an_unfit_name_or_password_is_refused(make_player, api_for, username, password, code):
    assert (
        post(api_for(make_player()), "register", username=username, password=password).json()["code"] == code
    )
    assert Player.objects.get().username is None


def test_a_wrong_password_and_an_unknown_name_get_the_same_answer(member, make_player):
    make_player("a guest, who has no name")
    attempts = [
        ("laozhang", "wrong"),
        ("laozhang", "\ud800"),
        ("nobody", PASSWORD),
        ("\x00\ud800", ""),
        ("", ""),
    ]
    answers = {(reply.status_code, reply.json()["message"]) for reply in (log_in(*pair) for pair in attempts)}
    assert answers == {(400, "用户名或密码不对。")}


def test_guessing_is_stopped_without_locking_out_the_owner_or_the_neighbours(member, make_player):
    passwords.add(make_player(), "laoli", PASSWORD)
    assert [log_in(password="wrong").status_code for _ in range(11)] == [400] * 10 + [429]
    assert log_in().status_code == 429
    assert log_in(address="198.51.100.2").status_code == 200
    assert log_in("laoli").status_code == 200


def test_right_passwords_use_up_no_attempts(member):
    assert {log_in().status_code for _ in range(11)} == {200}


def test_changing_the_password_ends_the_other_sign_ins(member, api_for):
    here, elsewhere, program = session_of(member), session_of(member), api_for(member)
    assert post(here, "password", old_password="wrong", password="a new good one").status_code == 400
    assert post(here, "password", old_password=PASSWORD, password="a new good one").status_code == 204
    assert [is_signed_in(client) for client in (here, elsewhere, program)] == [True, False, False]
    assert (log_in().status_code, log_in(password="a new good one").status_code) == (400, 200)


def test_only_the_right_password_learns_of_a_ban(member):
    bans.ban(member, "作弊")
    assert log_in(password="wrong").json()["code"] == "wrong_password"
    assert log_in().json()["code"] == "banned"
