from playwright.sync_api import expect

from tests.support.browser import SMALL_PHONE, assert_accessible, assert_no_overflow


def test_a_broke_player_claims_relief_on_a_small_phone(site, phone):
    site.policy(welcome_coins=300)
    page = phone("老张", size=SMALL_PHONE)
    page.goto("/wallet")
    assert_accessible(page)
    page.get_by_role("button", name="领救济金").tap()
    expect(page.locator(".purse-total")).to_have_text("2300")
    expect(page.get_by_role("listitem").first).to_contain_text("+2000")
    expect(page.get_by_role("button", name="领救济金")).to_have_count(0)
    assert_no_overflow(page)
