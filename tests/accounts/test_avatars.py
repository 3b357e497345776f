import pytest
from playwright.sync_api import expect

PICTURE = "https://thirdwx.qlogo.cn/mmopen/example/132"
SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" width="132" height="132"/>'


@pytest.mark.parametrize("expired", [False, True])
def test_a_picture_is_shown_until_its_address_expires(site, phone, expired):
    guest = site.guest("老张")
    site.sql("UPDATE accounts_player SET avatar_url = %s WHERE id = %s", PICTURE, guest.me()["id"])
    phone.allow("status of 404")
    page = phone(guest)
    answer = {"status": 404} if expired else {"body": SQUARE, "content_type": "image/svg+xml"}
    page.route(PICTURE, lambda route: route.fulfill(**answer))

    def look(address):  # a template draws the first page, and a script the second
        with page.expect_response(PICTURE):
            page.goto(address)
        expect(page.locator(f'img[src="{PICTURE}"]')).to_have_count(0 if expired else 1)
        expect(page.locator(".avatar:not(.is-vacant)").first).to_be_visible()

    look("/me")
    look(f"/r/{guest.open_room()}")
