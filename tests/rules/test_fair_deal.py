import hashlib
import json
import math
import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from apps.rules import verify
from apps.rules.cards import DECK
from apps.rules.catalog import GAMES
from apps.rules.options import complete
from apps.rules.records import write_record
from apps.rules.shuffle import Draws, Shuffle, commitment_to
from tests.rules.independent_checker import is_fair

ROOT = Path(__file__).parents[2]
TABLES = [("sandayi", {}), ("hongsan5", {}), ("hongsan5", {"remove_sixes": True}), ("hongsan6", {})]


def dealt_record(game_id="sandayi", options=None, number=0):
    """The number varies every input of the shuffle."""
    game = GAMES[game_id]
    entropy = tuple(f"{number:x}{seat}" * (seat % 3) for seat in range(game.seats))
    shuffle = Shuffle(f"{number:064x}", entropy, number % 3, number % game.seats if number % 2 else None)
    deal = game.deal(complete(game.options, options or {}), shuffle.draws(), shuffle.opener)
    return write_record(deal, [], shuffle)


def swap_a_card(record):
    one, other = record["hands"][:2]
    one[0], other[0] = other[0], one[0]
    return record


@pytest.fixture
def run(tmp_path, capsys):
    def run(content, *flags):
        file = tmp_path / "record.json"
        file.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return verify.main([str(file), *flags]), "".join(capsys.readouterr())

    return run


def test_the_documented_vector_is_what_the_server_deals():
    block = re.search(r"```text\n(.*?)```", (ROOT / "docs/fair-deal.md").read_text("utf-8"), re.DOTALL)[1]
    vector = dict(re.split(r"\s{2,}", line) for line in block.splitlines())
    shuffle = Shuffle(vector["seed"], tuple(vector["entropy"].split(",")), 0, None)
    draws, deal = shuffle.draws(), GAMES["sandayi"].deal({}, shuffle.draws(), None)
    assert vector == {
        "seed": shuffle.seed,
        "entropy": "c0ffee,,,8badf00d",
        "commitment": commitment_to(shuffle.seed),
        "block 0": hashlib.sha256(
            f"paizhuo-deal-1|{shuffle.seed}|c0ffee,,,8badf00d|0|0".encode()
        ).hexdigest(),
        "draws": " ".join(str(draws.below(bound)) for bound in (54, 53, 52)),
        "deck": " ".join(shuffle.draws().shuffled(DECK)),
        "first": str(deal.first),
        **{f"seat {seat}": " ".join(cards) for seat, cards in enumerate(deal.hands)},
        "kitty": " ".join(deal.kitty),
    }


@pytest.mark.parametrize(("game", "options"), TABLES)
def test_a_checker_written_from_the_document_agrees(game, options):
    for number in range(60):
        record = dealt_record(game, options, number)
        assert is_fair(record)
        assert not verify.faults(record)
        assert not is_fair(swap_a_card(record))
        assert verify.faults(record)


@pytest.mark.parametrize(("game_id", "options"), TABLES)
def test_cards_fall_evenly_over_seats(game_id, options):
    game, deals = GAMES[game_id], 2000
    options = complete(game.options, options)
    fell = Counter()
    for number in range(deals):
        # One fixed seed: a single player's randomness is enough.
        deal = game.deal(options, Shuffle("5eed", (f"{number:x}",), 0, None).draws(), None)
        fell.update((card, place) for place, cards in enumerate((*deal.hands, deal.kitty)) for card in cards)
    deck = game.deck(options)
    sizes = [(len(deck) - len(deal.kitty)) / game.seats] * game.seats + [len(deal.kitty)] * bool(deal.kitty)
    due = {(card, place): deals * size / len(deck) for card in deck for place, size in enumerate(sizes)}
    chi_square = sum((fell[cell] - expected) ** 2 / expected for cell, expected in due.items())
    freedom = len(deck) * (len(sizes) - 1)
    assert abs(chi_square - freedom) < 3.5 * math.sqrt(2 * freedom)


def test_every_order_of_a_small_deck_is_equally_likely():
    orders = Counter(Draws(str(number)).shuffled(DECK[:4]) for number in range(4800))
    assert len(orders) == 24
    assert sum((count - 200) ** 2 / 200 for count in orders.values()) < 49.7  # 23 degrees, p = 0.001


def test_a_draw_is_even_where_the_remainder_alone_would_not_be():
    draws, bound = Draws("uneven"), 3 * 2**30
    low = sum(draws.below(bound) < 2**30 for _ in range(3000))
    assert 900 < low < 1100  # 1,500 without the discarding


def test_every_input_changes_the_deck():
    base = Shuffle("ab", ("1", "", "2", ""), 0, None)
    others = [replace(base, seed="ac"), replace(base, redeals=1), replace(base, entropy=("1", "2", "", ""))]
    assert len({shuffle.draws().shuffled(DECK) for shuffle in (base, *others)}) == 4


def test_a_swapped_card_is_caught_and_named(run):
    record = dealt_record()
    mine, theirs = record["hands"][0][0], record["hands"][1][0]
    status, said = run(swap_a_card(record))
    assert status == 1
    assert f"seat 0 holds {theirs} where the shuffle gives {mine}" in said


@pytest.mark.parametrize(
    "change", [{"seed": "ab"}, {"commitment": "00"}, {"redeals": 1}, {"opener": 3}, {"entropy": [""] * 4}]
)
def test_an_altered_shuffle_fails(run, change):
    record = dealt_record(number=9)
    record["shuffle"] |= change
    assert run(record)[0] == 1


def test_a_record_is_held_against_what_the_player_noted(run):
    record = dealt_record()
    commitment, mine = record["shuffle"]["commitment"], record["shuffle"]["entropy"][1]
    assert run(record, "--commitment", commitment.upper(), "--entropy", mine)[0] == 0
    assert run(record, "--commitment", commitment_to("ab"))[0] == 1
    assert run(record, "--entropy", "beef") == (1, "FAILED: beef is not in the shuffle\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_record_may_be_saved_by_any_editor(run, encoding):
    assert run(json.dumps(dealt_record(), indent=2).replace("\n", "\r\n").encode(encoding))[0] == 0


def test_one_bad_record_among_several_fails_the_file(run):
    status, said = run(f"{json.dumps(swap_a_card(dealt_record()))}\n{json.dumps(dealt_record())}".encode())
    assert (status, re.findall(r"record \d: (\w+)", said)) == (1, ["FAILED", "verified"])


@pytest.mark.parametrize("content", [b"", b"[]", b"{", b"\xff\x00\xfe", b"[" * 100_000, b"3"], ids=range(6))
def test_a_file_without_a_record_is_never_verified(run, content):
    assert run(content)[0] == 2


@pytest.mark.parametrize(
    "change",
    [{"seed": None}, {"entropy": ["a,b", "", "", ""]}, {"entropy": []}, {"redeals": True}, {"opener": 4}],
)
def test_a_malformed_shuffle_is_named(run, change):
    record = dealt_record()
    record["shuffle"] |= change
    status, said = run(record)
    assert status == 2
    assert f'"{next(iter(change))}"' in said


def test_the_command_needs_no_database(tmp_path, monkeypatch):
    monkeypatch.setenv("PAIZHUO_DATA", str(tmp_path / "data"))
    command = [sys.executable, str(ROOT / "manage.py"), "verify", "-"]
    done = subprocess.run(
        command, input=json.dumps(dealt_record()), text=True, capture_output=True, check=True
    )
    assert done.stdout.startswith("verified")
    assert not (tmp_path / "data").exists()
