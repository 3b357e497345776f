"""One person, however many accounts."""

import io
import json
from functools import partial
from zipfile import ZipFile

import pytest

from apps.accounts import closing, exporting, merging
from apps.accounts.models import WeChatUser
from apps.accounts.signals import wechat_linked
from apps.identity import standing
from apps.identity.models import Identity
from apps.policy.current import policy
from apps.tables import log
from apps.wallet import relief
from apps.wallet.balances import balances_of
from tests.daily import days
from tests.support.nppa import id_number, verify
from tests.tables.refusals import refused
from tests.tables.stored import friends_table, public_table
from tests.wallet.racing import race


def coins(*players):
    return [balances_of(player.pk).coins for player in players]


def test_the_welcome_waits_for_the_check_and_comes_once(nppa, make_player, verified):
    number, first = id_number(), make_player()
    assert coins(first) == [0]
    verify(first, number)
    gift = policy().welcome_coins
    assert coins(first, verified(number), verified()) == [gift, 0, gift]


@pytest.mark.parametrize("closes", [False, True])
def test_a_welcome_from_before_the_checks_was_the_persons(nppa_service, settings, make_player, closes):
    number, old, gift = id_number(), make_player(), policy().welcome_coins
    settings.NPPA = nppa_service.account
    verify(old, number)
    assert coins(old) == [gift]
    if closes:
        closing.close(old, "注销")
        assert Identity.objects.get().pi == ""
    verify(new := make_player(), number)
    assert coins(new) == [0]


def test_binding_wechat_brings_no_gift_before_the_check_and_no_second(nppa, official_account, make_player):
    def bind(player):
        WeChatUser.objects.create(player=player, openid=f"openid-{player.pk}")
        wechat_linked.send(None, player=player)

    unchecked, checked = make_player(), make_player()
    verify(checked)
    bind(unchecked)
    bind(checked)
    assert coins(unchecked, checked) == [0, policy().welcome_coins]


def test_a_days_relief_is_shared_with_what_was_claimed_before_the_check(
    nppa_service, settings, set_policy, make_player, later
):
    set_policy(relief_below=10**8, relief_per_day=3)
    number, first, second = id_number(), make_player(), make_player()
    relief.claim(first)
    settings.NPPA = nppa_service.account
    with refused("no_relief"):
        relief.claim(second)
    for player in (first, second):
        verify(player, number)
    assert [relief.offer(player).left_today for player in (first, second)] == [2, 2]
    for player in (first, second):
        relief.claim(player)
    with refused("relief_used_up"):
        relief.claim(second)
    later(days=1)
    assert relief.offer(second).left_today == 3


def test_accounts_that_ask_at_one_moment_get_one_gift_and_one_relief(
    transactional_db, nppa, make_player, set_policy
):
    rules = set_policy(relief_below=10**8, relief_per_day=2)
    number, players = id_number(), [make_player() for _ in range(4)]
    assert race(*(partial(verify, player, number) for player in players)) == ["verified"] * 4
    assert sum(coins(*players)) == rules.welcome_coins
    claims = race(*(partial(relief.claim, player) for player in players))
    assert sorted(map(str, claims)) == [str(rules.relief_coins)] * 2 + ["relief_used_up"] * 2


def test_two_accounts_of_one_person_never_share_a_public_table(verified):
    number = id_number()
    twins = [verified(number), verified(number), verified(number)]
    assert len({public_table([twin], stake=0) for twin in twins}) == 3
    assert len(log.load(public_table([verified()], stake=0)).humans) == 2


def test_a_person_plays_the_daily_deals_in_one_account(verified):
    number = id_number()
    days.prepared()
    days.sit(verified(number))
    with refused("already_played"):
        days.sit(verified(number))


def test_among_friends_they_may(verified):
    number = id_number()
    assert len(log.load(friends_table([verified(number), verified(number)])).humans) == 2


def test_a_guest_takes_the_check_along_unless_the_account_has_its_own(verified, make_player):
    guest, account = verified(), make_player()
    pi = Identity.objects.get(pk=guest.pk).pi
    assert "实名认证" in merging.outlook(guest, account).kept
    merging.merge(guest, account)
    assert (standing.of_player(account.pk), coins(account)) == ("verified", [0])
    merging.merge(verified(), account)
    assert dict(Identity.objects.exclude(pi="").values_list("pk", "pi")) == {account.pk: pi}


def test_a_download_holds_all_that_is_kept(verified):
    player = verified()
    line = json.loads(ZipFile(io.BytesIO(exporting.archive_of(player))).read("identity.jsonl"))
    assert (line["identity"], line["pi"]) == ("verified", Identity.objects.get().pi)
