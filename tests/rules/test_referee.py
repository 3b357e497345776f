import json
import subprocess
import sys
from pathlib import Path

import pytest

from apps.rules import referee
from apps.rules.records import write_record
from tests.rules.playing import finished_hand

HAND = finished_hand("sandayi")
RECORD = write_record(HAND.deal, HAND.moves)
LINE = json.dumps(RECORD)
FINISHED = {"status": "finished", "scores": list(HAND.outcome().scores)}


@pytest.fixture
def judge(tmp_path, capsys):
    def run(content):
        path = tmp_path / "records.jsonl"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        status = referee.main([str(path)])
        return status, [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


@pytest.mark.parametrize(
    "content",
    [
        f"{LINE}\n{LINE}",
        f"\ufeff{LINE}\r\n\r\n  \r\n{LINE}\r\n",
        f"\ufeff{LINE}\n\ufeff{LINE}\n",
        f"{LINE}\r{LINE}\r",
        f"{LINE}\r\n{LINE}\r\n".encode("utf-16"),
    ],
    ids=["clean", "BOM, CRLF and blank lines", "two files joined", "CR", "UTF-16"],
)
def test_a_file_reads_the_same_however_it_was_saved(judge, content):
    assert judge(content) == (0, [FINISHED, FINISHED])


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("not json", "not JSON"),
        (b"\xff\xff{", "not JSON"),
        ("[]", "JSON object"),
        ("[" * 100_000, "nested"),
        (" x" * 1_200_000, "longer than"),
        ({"format": 2}, '"format"'),
        ({"game": "doudizhu"}, '"game"'),
        ({"game": ["sandayi"]}, '"game"'),
        ({"first": 4}, '"first"'),
        ({"first": True}, '"first"'),
        ({"options": {"wild": True}}, "unknown option"),
        ({"options": {"kitty_hidden_from": 70.0}}, "cannot be"),
        ({"kitty": RECORD["hands"][0][:6]}, "twice"),
        ({"kitty": RECORD["kitty"][:5]}, '"kitty"'),
        ({"kitty": ["S1"]}, "not a card"),
        ({"kitty": [["S3"]]}, "not a card"),
        ({"hands": RECORD["hands"][:3]}, "deals hands"),
        ({"actions": ["pass"]}, "action 0"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_line_that_is_no_record_gets_a_reason_and_the_next_is_still_judged(judge, line, reason):
    line = json.dumps(RECORD | line) if isinstance(line, dict) else line
    status, (bad, good) = judge((line if isinstance(line, bytes) else line.encode()) + f"\n{LINE}\n".encode())
    assert (status, bad["status"], good) == (1, "invalid", FINISHED)
    assert reason in bad["reason"]


@pytest.mark.parametrize(
    "action",
    [
        {"type": "dance"},
        {"type": "bid"},
        {"type": "bid", "value": 62},
        {"type": "play", "cards": "S3"},
        {"type": []},
    ],
)
def test_an_action_that_makes_no_sense_is_illegal(action):
    record = RECORD | {"actions": [{"seat": RECORD["first"], **action}]}
    assert referee.verdict(record) == {"status": "illegal", "at": 0}


def test_an_action_after_the_end_is_illegal():
    record = RECORD | {"actions": [*RECORD["actions"], {"seat": 0, "type": "pass"}]}
    assert referee.verdict(record) == {"status": "illegal", "at": len(RECORD["actions"])}


def test_a_missing_file_is_named(capsys):
    assert referee.main(["no-such-file"]) == 2
    assert "no-such-file" in capsys.readouterr().err


def test_the_command_reads_standard_input_and_makes_no_data_folder(tmp_path):
    manage = Path(__file__).parents[2] / "manage.py"
    done = subprocess.run(
        [sys.executable, manage, "referee", "-"],
        input=LINE,
        env={"PAIZHUO_DATA": str(tmp_path / "data")},
        capture_output=True,
        text=True,
        check=True,
    )
    assert json.loads(done.stdout) == FINISHED
    assert not (tmp_path / "data").exists()
