import pytest
from django.http import HttpResponse

from tests.accounts.wechat.visiting import WeChatBrowser

PICTURE = "https://thirdwx.qlogo.cn/mmopen/example/132"


@pytest.mark.parametrize(
    ("sent", "nickname", "picture"),
    [
        (rb"Zhang\x14San", "ZhangSan", PICTURE),
        (rb"Zhang\San", "ZhangSan", PICTURE),
        (rb"\u8001\u5f20\u5f", "老张u5f", PICTURE),
        (rb"Zhang\ud83d", "Zhang", PICTURE),
        (rb"Zhang\u0000", "Zhang", PICTURE),
        (b"Zhang\x14\xf0\x9f", "Zhang", PICTURE),
        (b"Zhang\\", "微信用户", ""),
        (b'Zhang"San', "微信用户", ""),
    ],
)
def test_a_profile_that_is_not_json_still_signs_in(official_account, monkeypatch, sent, nickname, picture):
    answer = official_account.official_account.answer
    profile = b'{"nickname":"%b","headimgurl":"%b"}' % (sent, PICTURE.replace("/", r"\/").encode())
    monkeypatch.setattr(
        official_account.official_account,
        "answer",
        lambda request, path: HttpResponse(profile) if path == "sns/userinfo" else answer(request, path),
    )
    browser = WeChatBrowser(official_account)
    browser.sign_in()
    assert (browser.player.nickname, browser.player.avatar_url) == (nickname, picture)
