"""Requests take turns, so that a burst of them cannot slow the tables."""

import asyncio
from threading import Event

import httpx
import pytest
from django.http import HttpResponse
from django.urls import path

from apps.common.handler import Handler
from tests.support.waiting import PATIENCE, wait_until

pytestmark = pytest.mark.urls(__name__)
NEVER = 3600


class Desk:
    """A view that keeps its callers until it is told to let them go."""

    def __init__(self):
        self.callers, self.let_go = [], Event()

    def serve(self, name):
        self.callers.append(name)
        if name.startswith("held"):
            self.let_go.wait(PATIENCE)
        if name == "broken":
            raise RuntimeError
        return HttpResponse(name)

    async def reached_by(self, count):
        await asyncio.to_thread(wait_until, lambda: len(self.callers) >= count, every=0.005)


urlpatterns = []


@pytest.fixture
def desk():
    desk = Desk()
    urlpatterns[:] = [path("api/<name>", lambda request, name: desk.serve(name))]
    yield desk
    desk.let_go.set()


def caller(**limits):
    client = httpx.AsyncClient(transport=httpx.ASGITransport(Handler(**limits)), base_url="http://testserver")
    return lambda name: asyncio.create_task(client.get(f"/api/{name}"))


async def test_a_request_that_gets_no_turn_is_told_to_try_again_and_does_nothing(desk):
    call = caller(width=2, slow_seconds=NEVER, patience_seconds=0.01)
    held = [call("held1"), call("held2")]
    await desk.reached_by(2)
    refused = await call("third")
    assert (refused.status_code, refused.json()["code"]) == (503, "try_again")
    assert "Content-Security-Policy" in refused.headers

    desk.let_go.set()
    assert [answer.text for answer in await asyncio.gather(*held)] == ["held1", "held2"]
    assert "third" not in desk.callers


async def test_a_burst_is_answered_in_full(desk):
    call, names = caller(width=2, slow_seconds=NEVER, patience_seconds=PATIENCE), list(map(str, range(30)))
    assert [answer.text for answer in await asyncio.gather(*map(call, names))] == names


async def test_a_slow_request_gives_its_place_to_the_next(desk):
    call = caller(width=1, slow_seconds=0.01, patience_seconds=PATIENCE)
    slow = call("held")
    await desk.reached_by(1)
    assert (await call("next")).text == "next"
    assert not slow.done()

    desk.let_go.set()
    assert (await slow).text == "held"


async def test_failures_and_refusals_leave_the_number_of_places_as_it_was(desk):
    call = caller(width=1, slow_seconds=NEVER, patience_seconds=0.01)
    assert (await call("broken")).status_code == 500
    assert (await call("quick")).status_code == 200
    held = call("held")
    await desk.reached_by(3)
    assert [(await call("late")).status_code for _ in range(2)] == [503, 503]

    desk.let_go.set()
    assert (await held).status_code == 200
