from msgspec.structs import replace

from apps.tables.core import commands as c
from tests.tables.paper import Paper
from tests.tables.refusals import refused

COINS = {"stake": 100, "tax_percent": 5, "min_coins": 1000}


def public(people=None, **terms):
    return Paper(kind="public", people=people, terms=terms)


def test_bots_fill_the_free_seats_after_the_wait_and_only_where_allowed():
    filled, unfilled = public(2, bot_level="normal"), public(2)
    filled.wait(9.9)
    assert filled.table.free_seats == [2, 3]
    filled.wait(0.1)
    unfilled.wait(60)
    assert (filled.table.free_seats, unfilled.table.free_seats) == ([], [2, 3])


def test_between_hands_a_person_takes_a_bots_place():
    paper = public(2, bot_level="normal")
    paper.wait(10)
    paper.start()
    with refused("room_full"):
        paper.sit(3)
    paper.play_out()
    paper.sit(3)
    assert [seat["bot"] for seat in paper.state(1)["seats"]] == [None, None, None, "normal"]


def test_bots_leave_when_the_house_will_stake_them_no_longer():
    paper = public(2, bot_level="normal", bot_coins=10_000, **COINS)
    paper.wait(10)
    paper.start()
    paper.terms = replace(paper.terms, bot_level=None, bot_coins=0)
    result = paper.play_out()
    assert result.coins[3] != 0
    assert paper.table.free_seats == [2, 3]


def test_an_offline_player_is_stood_up_when_the_ready_clock_ends_even_if_ready():
    paper = public()
    paper.do(c.Ready(player=4))
    paper.disconnect(4)
    paper.wait(30)
    assert paper.state(4)["closed"]["code"] == "offline"


def doze_through_a_hand(paper, player):
    paper.start().do(c.SetAuto(True, player=player))
    while paper.table.play:
        if paper.on_turn == player:
            paper.wait(3.9)
        else:
            paper.act()


def test_whoever_left_a_whole_hand_to_auto_is_stood_up_unless_they_ready_themselves():
    gone, back = public(), public()
    for paper in (gone, back):
        doze_through_a_hand(paper, 2)
    back.do(c.Ready(player=2))
    gone.wait(30)
    back.wait(30)
    assert gone.state(2)["closed"]["code"] == "dozed"
    assert back.state(2)["phase"] == "bid"


def test_a_table_of_idle_strangers_empties_and_closes():
    paper = public()
    paper.wait(600)
    assert paper.table.closed == "abandoned"


def test_a_hand_is_settled_on_the_terms_of_its_deal():
    paper = public(**COINS).start()
    paper.terms = replace(paper.terms, stake=7, tax_percent=50)
    result = paper.play_out()
    assert result.coins == tuple(score * (95 if score > 0 else 100) for score in result.scores)
    assert paper.state(1)["room"]["stake"] == 7


def test_whoever_cannot_cover_the_minimum_is_refused_or_told_why_and_stood_up():
    paper = public(3, **COINS)
    with refused("not_enough_coins"):
        paper.sit(4, coins=999)
    paper.sit(4, coins=1000)
    paper.start().play_to("play")
    paper.coins = {4: 10}  # an operator took the rest
    paper.play_out()
    state = paper.state(4)
    assert (state["phase"], state["closed"]["code"]) == ("closed", "broke")
    assert abs(state["result"]["coins"][3]) <= 10


def test_a_flight_costs_penalty_times_stake_or_all_that_is_left_and_the_seat():
    paper = public(3, stake=500, min_coins=500)
    paper.sit(4, coins=700)
    paper.start()
    assert [paper.state(player)["penalty"] for player in (1, 4)] == [
        {"points": 3, "coins": 1500},
        {"points": 3, "coins": 700},
    ]
    paper.flee(4)
    state = paper.state(4)
    assert (state["closed"]["code"], state["result"]["coins"]) == ("fled", [0, 0, 0, -700])


def test_a_withdrawn_kind_of_table_finishes_its_hand_and_closes():
    paper = public().start()
    paper.terms = replace(paper.terms, withdrawn=True)
    assert paper.play_out().ending == "played"
    assert paper.table.closed == "dissolved"
