import hashlib

from django.utils import timezone

from apps.accounts.models import WeChatTicket
from apps.common.models import Tally

PAGE = "http://testserver/r/123456?from=群"


def share(client, url=PAGE + "#top"):
    return client.get("/api/v1/wechat/share", {"url": url})


def test_the_signature_covers_the_page_without_its_fragment(official_account, client):
    config, ticket = share(client).json(), official_account.official_account.ticket
    signed = f"jsapi_ticket={ticket}&noncestr={config['nonceStr']}&timestamp={config['timestamp']}&url={PAGE}"
    assert config["signature"] == hashlib.sha1(signed.encode()).hexdigest()
    assert config["appId"] == official_account.account.app_id


def test_the_ticket_is_fetched_once_and_again_when_it_expires(official_account, client):
    share(client), share(client)
    assert official_account.calls == ["cgi-bin/stable_token", "cgi-bin/ticket/getticket"]
    WeChatTicket.objects.update(expires_at=timezone.now())
    Tally.objects.update(ends_at=timezone.now())
    assert (share(client).status_code, len(official_account.calls)) == (200, 4)


def test_visitors_cannot_use_up_the_days_tokens_while_wechat_refuses(official_account, client):
    official_account.faults.down = True
    assert [share(client).status_code for _ in range(3)] == [204] * 3
    assert official_account.calls == ["cgi-bin/stable_token"]


def test_only_our_own_pages_are_signed(official_account, client):
    assert share(client, "http://testserver.other.example/").status_code == 400


def test_there_is_nothing_to_sign_with_until_it_is_configured(client, db):
    assert share(client).status_code == 204


def test_another_program_of_the_account_keeps_its_token(official_account, client):
    official_account.official_account.access_token = "theirs"
    assert share(client).status_code == 200
    assert official_account.official_account.access_token == "theirs"
