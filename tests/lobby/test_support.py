import pytest
from django.utils import timezone

from apps.policy.models import SiteDetails
from tests.history.hands import recorded
from tests.payments.buying import order_for

pytestmark = pytest.mark.django_db


def test_a_visitor_who_forgot_a_password_finds_the_contact(client):
    SiteDetails.objects.create(id=1, contact="微信 paizhuo")
    assert 'href="/support"' in client.get("/login").text
    assert "微信 paizhuo" in client.get("/support").text


def test_an_order_a_hand_and_a_match_lead_to_support_with_their_facts_for_their_player_only(
    client, make_player, wechat
):
    player, stranger = make_player(), make_player()
    order, hand = order_for(player), recorded([player])
    room = f"房号：{hand.room_code}\n日期：{timezone.localdate(hand.ended_at)}"
    for page, support, facts in [
        (f"/orders/{order.number}", f"/support?order={order.number}", f"订单号：{order.number}"),
        (f"/hands/{hand.hand_id}", f"/support?hand={hand.hand_id}", room),
        (f"/matches/{hand.room_id}", f"/support?match={hand.room_id}", room),
    ]:
        client.force_login(player)
        assert support in client.get(page).text
        assert facts in client.get(support).text
        client.force_login(stranger)
        assert client.get(support).context["facts"] == f"玩家 ID：{stranger.pk}"


def test_a_senseless_query_still_gives_the_page(client, make_player):
    client.force_login(make_player())
    assert client.get("/support", {"order": "没有", "hand": "x" * 99, "match": "9" * 30}).status_code == 200
