"""The house rules that came after the first release, and what their absence means."""

from dataclasses import replace

import pytest
from msgspec import structs

from apps.rules import verify
from apps.rules.actions import PASS, Action, IllegalAction, with_cards
from apps.rules.catalog import GAMES
from apps.rules.options import complete
from apps.rules.records import InvalidRecord, read_record, write_record
from apps.rules.referee import verdict
from apps.rules.shuffle import Shuffle
from tests.bots.positions import after, declared, staged
from tests.rules.independent_checker import is_fair
from tests.tables.paper import Paper


def paper_under(game, options):
    paper = Paper(game, people=1)
    paper.table = structs.replace(paper.table, terms=structs.replace(paper.terms, options=options))
    for player in range(2, GAMES[game].seats + 1):
        paper.sit(player)
    return paper


def test_what_a_missing_option_means_never_changes():
    unstated = {option.key: option.unstated for game in GAMES.values() for option in game.options}
    assert {key: value for key, value in unstated.items() if value is not False} == {
        "kitty_hidden_from": 75,
        "double_at": "exact",
        "last_trick": "adds_kitty",
    }
    assert all(option.allows(option.unstated) for game in GAMES.values() for option in game.options)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_log_or_record_without_an_option_plays_as_before_when_every_default_changes(game, monkeypatch):
    def evening():
        paper = paper_under(game.id, {})
        start = game.start(replace(paper.start().hand.deal, options={}))
        record = write_record(paper.hand.deal, ()) | {"options": {}}
        seen = paper.state(1)["room"]["options"], start.view(0), read_record(record).deal
        return seen, paper.play_out(), paper.start().play_out()

    before = evening()
    flipped = tuple(replace(option, choices=option.choices[::-1]) for option in game.options)
    monkeypatch.setattr(game, "options", flipped)
    assert complete(game.options, {}) != before[0][0]
    assert evening() == before


def reaching_the_target(**options):
    """At a bid of 75 the defenders need 30, which the first trick gives them."""
    return after(
        declared(["H3", "HK", "HT", "SK S4 S6 D2 CK C3 C4 C6 D3 D4 D6 D7"], **options), "H3", "HK", "HT", "CK"
    )


def test_stop_at_target_ends_the_hand_for_the_base_and_no_kitty():
    assert reaching_the_target().phase == "play"
    hand = reaching_the_target(stop_at_target=True, last_trick="wins", double_at="at_least")
    assert verdict(write_record(hand.deal, hand.moves)) == {"status": "finished", "scores": [-12, 4, 4, 4]}
    assert "抠底" not in hand.outcome().notes
    assert hand.outcome().arithmetic[0] == "得分 30 + 叫分 75 = 105，够 105，提前结束，闲家胜"


def test_a_hand_that_gets_to_its_last_trick_is_scored_as_without_stop_at_target():
    def played(seed, **options):
        hand = declared([""] * 4, seed, **options)
        while hand.turn is not None:
            hand = hand.apply(hand.turn, hand.legal()[-1 if hand.turn == 0 else 0])
        return hand

    whole = {seed: hand for seed in range(150) if not any((hand := played(seed, stop_at_target=True)).held)}
    assert all(hand.outcome() == played(seed).outcome() for seed, hand in whole.items())
    assert any(hand.board()["points"] >= 30 and hand.outcome().scores[1] == 8 for hand in whole.values())


@pytest.mark.parametrize(
    ("mine", "others", "shows"),
    [("D3 S3", "H3 C3", ["D3", "S3 D3"]), ("H3 D3", "S3 C3", ["D3", "H3 D3"])],
)
def test_diamond_must_show_leaves_its_holder_no_pass(mine, others, shows):
    hand = staged("hongsan5", [mine, others, "", "", ""], diamond_must_show=True)
    conceding = [Action("concede")] * ("H3" in mine)
    assert list(hand.legal()) == [*(with_cards("show", *cards.split()) for cards in shows), *conceding]
    assert hand.auto() == with_cards("show", "D3")
    with pytest.raises(IllegalAction, match="方块3必须亮"):
        hand.apply(0, PASS)
    assert after(hand, hand.auto()).auto() == PASS


@pytest.mark.parametrize("game", ["hongsan5", "hongsan6"])
def test_free_black_threes_add_nothing_to_the_unit_or_to_a_flight(game):
    def unit(**options):
        hands = ["S3 C3", "H3 D3", *[""] * (GAMES[game].seats - 2)]
        hand = after(staged(game, hands, **options), with_cards("stake", "S3", "C3"), *"-" * (len(hands) - 1))
        return hand.board()["declared"], hand.at_stake(0)

    assert (unit(), unit(black_threes_free=True)) == ((3, 10), (1, 6))


@pytest.mark.parametrize("game", ["hongsan5", "hongsan6"])
def test_the_last_winner_leads_anything_and_the_first_hand_is_led_by_the_five(game):
    options = complete(GAMES[game].options, {"winner_leads": True, "heart_five_leads": True})
    paper = paper_under(game, options)
    assert all("H5" in action.cards for action in paper.start().play_to("play").hand.legal())
    winner = [mark["place"] for mark in paper.play_out().board["marks"]].index(1)
    hand = paper.start().play_to("play").hand
    assert (hand.deal.first, hand.turn, hand.board()["leader"]) == (winner, winner, winner)
    assert any("H5" not in action.cards for action in hand.legal())
    assert write_record(hand.deal, hand.moves)["leader"] == winner


def record_under_winner_leads(opener):
    game, shuffle = GAMES["hongsan5"], Shuffle("5eed", ("",) * 5, 0, opener)
    deal = game.deal(complete(game.options, {"winner_leads": True}), shuffle.draws(), opener)
    return write_record(deal, (), shuffle)


@pytest.mark.parametrize("opener", [None, 0, 3])
def test_the_check_of_the_deal_covers_who_leads(opener):
    record = record_under_winner_leads(opener)
    assert (verify.faults(record), is_fair(record), record.get("leader")) == ([], True, opener)
    record["leader"] = record["first"] if opener is None else None
    assert "leads where the shuffle gives" in verify.faults(record)[0]
    assert not is_fair(record)


@pytest.mark.parametrize("leader", [2, 9, "3", True])
def test_a_leader_who_is_not_the_first_speaker_is_refused(leader):
    with pytest.raises(InvalidRecord, match="leader"):
        read_record(record_under_winner_leads(3) | {"leader": leader})
