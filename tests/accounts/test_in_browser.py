from playwright.sync_api import expect

from tests.support.browser import SMALL_PHONE, assert_accessible, assert_no_overflow


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_nickname_corrected_after_a_refusal_is_the_one_that_sits_down(site, phone):
    host = site.guest()
    code, page = host.open_room(), phone()
    page.goto(f"/r/{code}")
    page.route(
        "**/join", lambda route: route.fulfill(status=409, json={"code": "x", "message": "满了"}), times=1
    )
    page.get_by_label("起个昵称").fill("老章")
    page.get_by_label("我已阅读并同意").check()
    tap(page, "入座")
    expect(page.get_by_role("alert")).to_have_text("满了")
    page.get_by_label("起个昵称").fill("老李")
    tap(page, "入座")
    expect(page.locator("#invitation")).to_have_count(0)
    me = page.request.get("/api/v1/me").json()
    assert (me["nickname"], me["room"]) == ("老李", code)


def test_new_terms_are_read_and_accepted_and_a_merge_waits_for_a_yes(start_site, phone):
    site = start_site(env={"PAIZHUO_WECHAT_SIMULATOR": "1", "PAIZHUO_WECHAT_SIMULATOR_SIGN_IN": "1"})

    def consent(page):
        page.get_by_label("微信昵称").fill("微信老张")
        tap(page, "允许")

    first = phone(site=site, size=SMALL_PHONE)
    first.goto("/")
    first.get_by_role("link", name="微信登录").click()
    expect(first.get_by_text("请先打勾")).to_be_visible()
    first.get_by_label("我已阅读并同意").check()
    first.get_by_role("link", name="微信登录").click()
    consent(first)
    expect(first.get_by_text("微信老张")).to_be_visible()

    site.sql(
        "INSERT INTO policy_terms (agreement, privacy, created_at)"
        " VALUES ('新协议', '新政策', CURRENT_TIMESTAMP)"
    )
    first.reload()
    first.get_by_role("dialog").get_by_role("link", name="《用户协议》").click()
    expect(first.get_by_text("新协议")).to_be_visible()
    first.go_back()
    expect(first.get_by_role("dialog")).to_be_visible()
    assert_no_overflow(first)
    tap(first, "同意")
    expect(first.get_by_role("dialog")).to_have_count(0)
    assert first.request.get("/api/v1/auth/terms").json() == {"awaiting": None}

    page = phone(site.guest("游客"), size=SMALL_PHONE)
    for answer, then in (("先不合并", "游客"), ("合并", "微信老张")):
        page.goto("/me")
        page.get_by_role("button", name="绑定微信").click()
        page.get_by_role("dialog").get_by_role("link", name="绑定微信").click()
        consent(page)
        expect(page.get_by_role("heading", name="要合并账号吗")).to_be_visible()
        assert_accessible(page)
        assert_no_overflow(page)
        page.get_by_text(answer, exact=True).click()
        expect(page.get_by_role("heading", name=then)).to_be_visible()
