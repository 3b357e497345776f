import pytest

from apps.accounts import closing
from apps.accounts.models import Player
from apps.accounts.nicknames import is_reserved
from apps.lobby import friends
from tests.accounts.wechat.visiting import WeChatBrowser
from tests.tables.stored import arrival

pytestmark = pytest.mark.django_db


def sign_up(client, nickname, **more):
    return client.post("/api/v1/auth/guest", {"nickname": nickname, **more}, "application/json")


@pytest.mark.parametrize(
    "nickname",
    [
        "已注销玩家",
        "已 注销\u3000玩家",
        "（已注销）",
        "己註銷玩家",
        "机器人阿福",
        "機器人·阿旺",
        "机器\u200b⼈阿福",
        "１机器人阿福",
    ],
)
def test_nobody_takes_the_name_of_a_bot_or_a_closed_account(
    official_account, client, make_player, api_for, nickname
):
    renamed = api_for(make_player()).post("/api/v1/auth/nickname", {"nickname": nickname})
    for reply in (sign_up(client, nickname), renamed):
        assert (reply.status_code, reply.json()["code"]) == (400, "bad_nickname")
    (phone := WeChatBrowser(official_account)).sign_in(nickname)
    assert phone.player.nickname == "微信用户"


def test_the_names_that_the_product_gives_are_reserved_and_their_neighbours_are_not(make_player):
    table = friends.start_practice(arrival(make_player()), "sandayi", "easy", {})
    bots = [seat.person.nickname for seat in table.occupied.values() if not seat.human]
    assert list(map(is_reserved, [*bots, closing.NICKNAME])) == [True] * 4
    assert not any(map(is_reserved, ["阿福", "我不是机器人", "玩家老张", "机器猫"]))


def test_only_the_form_that_made_a_guest_corrects_the_nickname(client):
    def nickname_after(nickname, **more):
        sign_up(client, nickname, resume=True, **more)
        return Player.objects.get().nickname

    assert nickname_after("老章", form_id="this") == "老章"
    assert nickname_after("老张", form_id="this") == "老张"
    assert nickname_after("老李", form_id="an old tab") == nickname_after("老李") == "老张"
    assert sign_up(client, "已注销玩家", resume=True, form_id="this").json()["code"] == "bad_nickname"
