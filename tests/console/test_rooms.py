import pytest

from apps.common.models import Change
from apps.rooms.models import Room, TableKind
from apps.rules.catalog import GAMES
from apps.wallet import room_cards
from apps.wallet.ledger import Origin
from tests.console.desk import words_of

pytestmark = pytest.mark.django_db
KINDS = "/admin/rooms/tablekind/"


def lowest_stake(game="sandayi"):
    return TableKind.objects.get(game=game, stake=10)


def page(kind, action="change"):
    return f"{KINDS}{kind.pk}/{action}/"


def test_a_new_tax_rate_is_all_that_the_trail_shows(boss):
    boss.submit(page(lowest_stake()), tax_percent=8, game="hongsan5")
    assert lowest_stake().tax_percent == 8
    assert list(Change.objects.values_list("before", "after")) == [({"tax_percent": 5}, {"tax_percent": 8})]


@pytest.mark.parametrize("game", GAMES)
def test_every_house_rule_can_be_chosen_and_keeps_its_type(boss, game):
    last = {option.key: option.choices[-1][0] for option in GAMES[game].options}
    boss.submit(page(lowest_stake(game)), **{f"{game}_{key}": value for key, value in last.items()})
    boss.submit(page(lowest_stake(game)))
    stored = lowest_stake(game).options
    assert {key: repr(value) for key, value in stored.items()} == {key: repr(last[key]) for key in last}
    assert Change.objects.get().after == {
        option.label: option.choices[-1][1] for option in GAMES[game].options
    }


def test_a_new_kind_keeps_only_its_own_games_rules(boss):
    rules = {"hongsan6_show_counts": True, "hongsan5_remove_sixes": True}
    boss.submit(f"{KINDS}add/", game="hongsan6", name="至尊场", stake=1000, min_coins=100_000, **rules)
    options = TableKind.objects.get(name="至尊场").options
    assert [key for key, value in options.items() if value] == ["show_counts"]


@pytest.mark.parametrize(
    ("wrong", "reason"),
    [
        ({"tax_percent": 120}, "小于或等于100"),
        ({"stake": -1}, "大于或等于0"),
        ({"min_coins": 9}, "入场金币不能少于底注"),
        ({"hongsan5_show_counts": "maybe"}, "有效的选项"),
    ],
)
def test_a_senseless_table_is_refused_with_the_reason(boss, wrong, reason):
    assert reason in words_of(boss.submit(page(lowest_stake("hongsan5")), **wrong))
    assert not Change.objects.exists()


def test_a_kind_that_was_played_at_cannot_be_deleted(boss):
    Room.objects.create(code="123456", kind="public", game="sandayi", options={}, table_kind=lowest_stake())
    assert boss.post(page(lowest_stake(), "delete"), {"post": "yes"}).status_code == 403


def test_an_operator_who_may_only_look_reads_the_rules_in_words(clerk):
    option = GAMES["sandayi"].options[0]
    shown = words_of(clerk("view_tablekind").get(page(lowest_stake())))
    assert f"{option.label}：{option.wording(option.default)}" in shown


def test_a_room_is_found_by_its_code_and_leads_to_its_entries(boss, make_player):
    owner = make_player()
    room = Room.objects.create(code="123456", kind="friends", game="sandayi", options={}, owner=owner)
    room_cards.reserve("seat", owner.pk, 4, Origin(room.pk, room.code))
    assert list(boss.get("/admin/rooms/room/", {"q": "123 456"}).context["cl"].result_list) == [room]
    entries = f"/admin/wallet/entry/?transfer__room_id={room.pk}"
    assert entries in boss.get(f"/admin/rooms/room/{room.pk}/change/").text
    assert [entry.amount for entry in boss.get(entries).context["cl"].result_list] == [4, -4]
