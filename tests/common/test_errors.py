import re

import pytest
from django.db import OperationalError, connection
from django.test import Client

pytestmark = pytest.mark.django_db

GUEST, JSON = "/api/v1/auth/guest", "application/json"


def failing_with(error):
    def fail(*_):
        raise error

    return connection.execute_wrapper(fail)


def assert_refusal(reply, status, code):
    assert (reply.status_code, reply.json()["code"]) == (status, code)
    assert set(reply.json()) == {"code", "message"}
    assert re.search("[\u4e00-\u9fff]", reply.json()["message"])


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[]",
        b"null",
        b"\xff\xfe\xfd",
        b'{"nickname": NaN}',
        b"[" * 50_000,
        b'{"a": ' + b"9" * 5000 + b"}",
    ],
    ids=lambda body: ascii(body[:16]),
)
def test_a_body_must_be_a_json_object(client, body):
    assert_refusal(client.post(GUEST, body, JSON), 400, "bad_json")


def test_every_kind_of_refusal_has_one_shape(client):
    assert_refusal(client.post(GUEST, b"", JSON), 400, "invalid")
    assert_refusal(client.post("/api/v1/auth/logout"), 401, "not_signed_in")
    assert_refusal(client.post("/api/v1/nothing"), 404, "not_found")
    assert_refusal(client.get(GUEST), 405, "method_not_allowed")
    assert_refusal(client.get(GUEST, HTTP_ACCEPT="text/csv"), 406, "not_acceptable")
    assert_refusal(client.post(GUEST, {"nickname": "x" * 70_000}, JSON), 413, "too_large")
    assert_refusal(client.post(GUEST, {"nickname": "x" * 3_000_000}, JSON), 413, "too_large")
    assert_refusal(client.post(GUEST, {"nickname": "x"}), 415, "not_json")


def test_a_limit_says_when_to_retry(client, set_policy):
    set_policy(signups_per_hour=1)
    client.post(GUEST, {"nickname": "老张"}, JSON)
    reply = client.post(GUEST, {"nickname": "老张"}, JSON)
    assert_refusal(reply, 429, "too_many")
    assert 0 < int(reply["Retry-After"]) <= 3600


def test_a_database_that_is_away_means_try_again_and_signs_nobody_out(client, make_player):
    client.force_login(make_player())
    with failing_with(OperationalError("away")):
        assert_refusal(client.post("/api/v1/auth/logout"), 503, "try_again")
        page = client.get("/welcome")
    assert page.status_code == 503
    assert "再试一次" in page.text
    assert client.get("/welcome").url == "/"


def test_a_fault_shows_a_chinese_page_and_no_detail():
    client = Client(raise_request_exception=False)
    with failing_with(RuntimeError("secret detail")):
        page = client.get("/rules")
        assert_refusal(client.post(GUEST, {"nickname": "老张"}, JSON), 500, "server_error")
    assert page.status_code == 500
    assert "出了点问题" in page.text
    assert "secret" not in page.text


def test_error_pages_are_chinese_and_lead_back_to_the_lobby(client, settings):
    settings.ALLOWED_HOSTS = ["testserver"]
    pages = [
        (400, "请求有问题", client.get("/rules", HTTP_HOST="elsewhere.example")),
        (403, "页面已经过期", Client(enforce_csrf_checks=True).post("/welcome")),
        (404, "找不到这一页", client.get("/nothing")),
        (405, "不支持", client.post("/welcome")),
    ]
    for status, words, page in pages:
        assert page.status_code == status
        assert words in page.text
        assert 'href="/">回大厅' in page.text


def test_pages_and_replies_are_never_cached_but_static_files_are(client):
    for path in ("/welcome", "/nothing", "/api/v1/me"):
        assert client.get(path)["Cache-Control"] == "no-store"
    assert "immutable" in client.get("/favicon.ico", follow=True)["Cache-Control"]


def test_the_manifests_icons_have_the_sizes_that_it_claims(client):
    icons = client.get("/manifest.webmanifest").json()["icons"]
    assert {icon["sizes"] for icon in icons} == {"192x192", "512x512"}
    for icon in icons:
        png = client.get(icon["src"]).content
        assert f"{int.from_bytes(png[16:20])}x{int.from_bytes(png[20:24])}" == icon["sizes"]


def test_a_body_may_come_in_chunks(site):
    guest, headers = site.guest(), {"Content-Type": JSON}
    reply = guest.post("/api/v1/auth/nickname", content=iter([b'{"nickname":', b'"Li"}']), headers=headers)
    assert reply.json() == {"nickname": "Li"}
    reply = guest.post("/api/v1/auth/nickname", content=iter([b" " * 1_000_000] * 3), headers=headers)
    assert_refusal(reply, 413, "too_large")
