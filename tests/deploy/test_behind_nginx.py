import json
import os
import re
import signal
import socket
import time

import pytest

from tests.deploy.deployment import Deployment
from tests.support.fixtures import watched
from tests.support.guests import http_client
from tests.support.playing import play_out, play_until, seat_room, start_hand
from tests.support.processes import LOOPBACK
from tests.support.waiting import wait_until

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def running_deployment():
    with Deployment() as deployment:
        yield deployment


@pytest.fixture
def deployment(running_deployment):
    with watched(running_deployment):
        wait_until(lambda: sockets(running_deployment) == [0, 0], "earlier tests' sockets to close")
        yield running_deployment


@pytest.fixture
def visitor(deployment):
    with http_client(deployment.url) as client:
        yield client


def sockets(deployment):
    return [server.metric("paizhuo_sockets") for server in deployment.servers]


def entries(deployment, seat):
    query = "SELECT events FROM tables_entry WHERE room_id = %s ORDER BY seq"
    return [events for (events,) in deployment.sql(query, seat.state["room"]["id"])]


def test_a_hand_is_played_over_tls_and_leaves_its_metrics_and_two_lines(deployment):
    def moves():
        return sum(server.metric("paizhuo_move_seconds_count") for server in deployment.servers)

    def lines():
        return [line for line in deployment.logged() if line.get("room") == seats[0].code]

    moves_before, seats = moves(), seat_room(deployment)
    start_hand(seats)
    assert sorted(sockets(deployment)) == [0, 4]
    result = play_out(seats)

    assert [seat.guest.me()["points"] for seat in seats] == result["scores"]
    stored = "".join(entries(deployment, seats[0])).count('"Moved"')
    wait_until(lambda: moves() - moves_before == stored and len(lines()) > 1, "the moves and the lines")
    told = {line["message"]: line for line in lines()}
    assert sorted(line["message"] for line in lines()) == ["A hand was settled", "A room opened"]
    assert told["A hand was settled"]["scores"] == result["scores"]
    for server in deployment.servers:
        assert server.metric("paizhuo_tables", kind="friends") >= 1
        assert server.metric("paizhuo_sweep_age_seconds") < float("inf")


def test_each_room_keeps_to_one_server_and_both_get_rooms(deployment, visitor):
    paths = [f"/ws/v1/rooms/{code}{end}" for code in range(100_000, 100_030) for end in ("", "/")]
    for path in paths:
        visitor.get(path)

    def routes():
        lines = [
            json.loads(line) for line in re.findall(r"^\{.*\}$", deployment.nginx.output(), re.MULTILINE)
        ]
        found = {line["path"]: line["servers"] for line in lines if line["path"] in paths}
        return len(found) == len(paths) and [found[path] for path in paths]

    servers = wait_until(routes, "nginx's log")
    assert servers[::2] == servers[1::2]
    assert len(set(servers)) == 2


def test_plain_http_only_redirects_and_answers_the_certificate_authority(deployment):
    challenge = deployment.nginx.folder / ".well-known/acme-challenge/abc"
    challenge.parent.mkdir(parents=True)
    challenge.write_text("proof")
    with http_client(deployment.nginx.plain_url) as client:
        assert client.get("/.well-known/acme-challenge/abc").text == "proof"
        assert client.get("/r/123456?a=b").headers["Location"] == f"https://{LOOPBACK}/r/123456?a=b"


def test_a_browser_signs_in_with_secure_cookies(deployment, visitor):
    visitor.headers["Origin"] = deployment.url
    assert visitor.post("/api/v1/auth/guest", json={"nickname": "老张"}).is_success
    assert "max-age=31536000" in visitor.get("/").headers["Strict-Transport-Security"]
    visitor.headers["X-CSRFToken"] = visitor.cookies["csrftoken"]
    assert visitor.post("/api/v1/rooms", json={"game": "sandayi"}).is_success
    assert {cookie.secure for cookie in visitor.cookies.jar} == {True}


def test_a_client_cannot_choose_its_address(deployment):
    deployment.guest()
    counted = deployment.sql("SELECT count(*) FROM common_tally")
    with http_client(deployment.url, headers={"X-Forwarded-For": "192.0.2.7"}) as client:
        assert client.post("/api/v1/auth/guest", json={"nickname": "老张"}).is_success
    assert deployment.sql("SELECT count(*) FROM common_tally") == counted


def test_static_files_come_from_the_cache(visitor):
    address = re.search(r"/static/[^\"]+\.css", visitor.get("/welcome").text)[0]
    first = visitor.get(address)
    wait_until(lambda: visitor.get(address).headers["X-Cache"] == "HIT", "a hit")
    assert visitor.get(address).content == first.content
    assert "immutable" in first.headers["Cache-Control"]


def test_readiness_is_public_and_metrics_are_not(visitor):
    wait_until(lambda: visitor.get("/readyz").status_code == 200, "readiness")
    assert visitor.get("/metrics").status_code == 404


def test_nginx_logs_no_token(deployment, visitor):
    for path in ("/restore/hush", "/replays/hush", "/api/v1/replays/hush/record", "/join?code=hush"):
        visitor.get(path)
    wait_until(lambda: '"path":"/join"' in deployment.nginx.output(), "nginx's log")
    assert "hush" not in deployment.nginx.output()


def test_a_rolling_restart_costs_nobody_a_turn(deployment, visitor):
    deployment.expects_tracebacks = True  # uvicorn's, if it tires of the slow request
    seats = seat_room(deployment)
    start_hand(seats)
    holder_first = sorted(deployment.servers, key=lambda server: -server.metric("paizhuo_sockets"))
    for step, server in zip((7, 14), holder_first, strict=True):
        play_until(seats, lambda state, step=step: state["step"] == step)
        with socket.create_connection((LOOPBACK, server.port)) as slow:
            slow.sendall(b"POST /api/v1/rooms HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{")
            assert server.is_ready()  # so it has read that, and will be finishing it while it stops
            os.kill(server.pid, signal.SIGTERM)
            assert [seat.wait_until_closed() for seat in seats] == [1012] * 4
            closed_at = time.time() * 1000

            before, seats = seats, [seat.guest.connect(seat.code) for seat in seats]
            assert [(s.state["step"], s.state["hand"]) for s in seats] == [
                (step, s.state["hand"]) for s in before
            ]
            assert [visitor.get("/healthz").status_code for _ in range(4)] == [200] * 4
            play_until(seats, lambda state, step=step: state["step"] == step + 3)

            def renewing(after):
                return deployment.sql("SELECT 1 FROM tables_lease WHERE renewed_at > %s", after)

            wait_until(lambda at=closed_at: renewing(at + 1600), "the other server's renewal")
            assert len(renewing(closed_at + 1000)) == 1
        wait_until(lambda server=server: not server.running, "the server to end")
        server.restart()

    wait_until(lambda: '"Graced"' in "".join(entries(deployment, seats[0])), "the grace")
    assert play_out(seats)["ending"] == "played"
    for events in entries(deployment, seats[0]):
        assert not re.search(r'"by":"(clock|machine)"|"AutoSet"', events)
        assert '"absence"' not in events or '"Graced"' in events
    assert not [line for line in deployment.logged() if line["level"] == "ERROR" and "apps" in line["logger"]]


def test_without_the_database_readiness_fails_and_metrics_say_so(deployment, visitor):
    deployment.expects_tracebacks = True
    server = deployment.servers[0]
    assert server.metric("paizhuo_database_up") == 1
    deployment.postgres.kill()
    reply = visitor.get("/readyz")
    assert (reply.status_code, reply.json()) == (503, {"status": "no_database"})
    assert server.metric("paizhuo_database_up") == 0
    deployment.mend()
    logs = json.dumps(deployment.logged())
    assert not [name for name, value in deployment.answers.items() if len(value) == 64 and value in logs]


def test_no_request_can_change_what_the_cache_gives_for_another_address(deployment, visitor):
    folder = re.search(r"/static/\w+/", visitor.get("/welcome").text)[0] + "js/games/sandayi/"
    names = ["table.js", "table.js?joined", "table.joined.js", "table.joined.js?a", "table.js"]
    with http_client(deployment.servers[0].url) as direct:
        for name in names * 2:
            assert visitor.get(folder + name).content == direct.get(folder + name).content
