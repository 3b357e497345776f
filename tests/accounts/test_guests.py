import pytest
from rest_framework.test import APIClient

from apps.accounts.identity import identify

pytestmark = pytest.mark.django_db


def test_a_guest_is_signed_in_by_token_and_by_session():
    browser = APIClient(enforce_csrf_checks=True)
    token = browser.post("/api/v1/auth/guest", {"nickname": "老张"}).json()["token"]
    by_token = identify({"authorization": f"Bearer {token}"})
    by_cookie = identify({"cookie": f"sessionid={browser.cookies['sessionid'].value}"})
    assert by_token.player_id == by_cookie.player_id
    assert (by_token.by_cookie, by_cookie.by_cookie) == (False, True)
