import json
from pathlib import Path

import pytest

from apps.rules.referee import verdict

ROWS = [json.loads(line) for line in Path(__file__).with_name("hands.jsonl").read_text().splitlines()]


def unordered(value):
    if isinstance(value, dict):
        return {key: item if key == "scores" else unordered(item) for key, item in value.items()}
    return sorted(map(unordered, value), key=json.dumps) if isinstance(value, list) else value


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row['record']['game']}: {row['about']}")
def test_each_worked_hand_gets_its_verdict(row):
    assert unordered(verdict(row["record"])) == unordered(row["verdict"])
