from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.html import strip_tags

from apps.accounts.models import Player
from apps.payments.simulator.sign_in import User
from apps.policy.models import Acceptance, Announcement, SiteDetails, Terms
from apps.policy.terms import current_terms
from tests.accounts.wechat.visiting import WeChatBrowser

pytestmark = pytest.mark.django_db


def sign_up(client, nickname="老张", **more):
    return client.post("/api/v1/auth/guest", {"nickname": nickname, **more}, "application/json")


@pytest.fixture
def refused_words():
    SiteDetails.objects.create(id=1, refused_words="代 练\r\n\r\nVip\r\n🎲\r\n微信")


@pytest.mark.parametrize(
    "nickname", ["找代练", "代　练", "代.\u200b练", "代\u3164练", "ｖＩｐ老张", "V i p", "vïp", "来🎲"]
)
def test_a_refused_word_is_refused_in_any_disguise(client, refused_words, make_player, api_for, nickname):
    renamed = api_for(make_player()).post("/api/v1/auth/nickname", {"nickname": nickname})
    for reply in (sign_up(client, nickname), renamed):
        assert (reply.status_code, "不能用的词" in reply.text) == (400, True)
    assert Player.objects.get().nickname == "老张"


def test_other_nicknames_pass(client, refused_words):
    assert [sign_up(client, name).status_code for name in ("代老师练牌", "🀄", "vi")] == [200] * 3


def test_a_wechat_user_accepts_the_terms_and_loses_only_a_refused_nickname(official_account, refused_words):
    (browser := WeChatBrowser(official_account)).sign_in(User("ＶＩＰ代练"))
    assert (browser.player.nickname, browser.player.acceptance.terms) == ("微信用户", current_terms())


def test_the_version_that_the_form_showed_is_the_one_accepted(client):
    shown = current_terms()
    page = client.get("/welcome").text
    assert f'data-terms="{shown.pk}"' in page
    assert "《用户协议》" in page
    Terms.objects.create(agreement="<b>新的协议</b>", privacy="新的政策")
    assert sign_up(client, terms=shown.pk).status_code == 200
    assert Acceptance.objects.get().terms == shown
    assert "&lt;b&gt;新的协议" in client.get("/agreement").text
    assert "新的政策" in client.get("/privacy").text


def test_a_program_signs_up_without_terms_but_not_with_unknown_ones(client):
    assert [sign_up(client, terms=wrong).status_code for wrong in (0, 10**30, "x", None)] == [400] * 4
    assert sign_up(client).status_code == 200
    assert (Player.objects.count(), Acceptance.objects.count()) == (1, 0)


def test_the_lobby_shows_running_announcements_maintenance_and_the_footer(client, make_player, set_policy):
    now, hour = timezone.now(), timedelta(hours=1)
    for text, start in {"过去的": now - 3 * hour, "现在的": now - hour, "将来的": now + hour}.items():
        Announcement.objects.create(text=text, starts_at=start, ends_at=start + 2 * hour)
    SiteDetails.objects.create(id=1, icp_number="晋ICP备00000000号")
    assert "晋ICP备00000000号" in client.get("/").text
    client.force_login(make_player())
    words = ["过去的", "现在的", "将来的", "正在维护", "晋ICP备"]
    assert [word for word in words if word in client.get("/").text] == ["现在的", "晋ICP备"]
    set_policy(maintenance=True)
    assert "正在维护" in client.get("/").text


def test_the_first_page_has_the_age_label_the_advice_and_the_publishers_numbers(client, make_player):
    numbers = {
        "company": "某某公司",
        "publisher": "某某出版社",
        "approval_number": "国新出审1号",
        "isbn": "ISBN 1",
    }
    SiteDetails.objects.create(id=1, **numbers)
    advice = "抵制不良游戏，拒绝盗版游戏。注意自我保护，谨防受骗上当。"
    advice += "适度游戏益脑，沉迷游戏伤身。合理安排时间，享受健康生活。"
    visitors = strip_tags(client.get("/").text)
    client.force_login(make_player())
    for page in (visitors, strip_tags(client.get("/").text)):
        assert [
            words for words in ("16+适龄提示", advice, "严禁赌博", *numbers.values()) if words not in page
        ] == []
