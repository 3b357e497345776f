from playwright.sync_api import expect

from tests.support.browser import SMALL_PHONE, assert_accessible, assert_no_overflow


def test_a_player_ends_a_sign_in_takes_their_data_and_closes_the_account(site, phone):
    page = phone(guest := site.guest("老张"), size=SMALL_PHONE)
    page.goto("/me")
    page.get_by_role("button", name="登录的设备").click()
    assert_no_overflow(page)
    assert_accessible(page)
    page.get_by_role("dialog").get_by_role("button", name="退出", exact=True).click()
    expect(page.get_by_role("button", name="登录的设备")).to_contain_text("1 个")
    assert guest.get("/api/v1/me").status_code == 401

    page.get_by_role("button", name="下载我的数据").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="下载").click()
    assert download.value.path().read_bytes().startswith(b"PK")
    page.get_by_role("button", name="关闭").click()

    page.get_by_role("button", name="注销账号").click()
    page.get_by_label("请输入").fill("注销")
    page.get_by_role("button", name="永久注销").click()
    expect(page.locator("#sign-in")).to_be_visible()
