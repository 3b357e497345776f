"""`paizhuo advise`: records in, the bot's action for the seat on turn out."""

import argparse
from typing import Any

from apps.bots.choice import LEVELS, choose
from apps.rules.lines import answer_each
from apps.rules.records import IllegalRecord, read_record
from apps.rules.referee import verdict


def advice(data: object, level: str, seed: int) -> dict[str, Any]:
    """An action, or the referee's verdict where nobody is on turn. Raises InvalidRecord."""
    try:
        hand = read_record(data).replay()
    except IllegalRecord:
        return verdict(data)
    if hand.turn is None:
        return verdict(data)
    return choose(hand.view(hand.turn), level, seed).to_json()


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "paizhuo advise", description="Print a bot's action for each hand record."
    )
    parser.add_argument("file", help="records, one a line; - is standard input")
    parser.add_argument("--level", choices=LEVELS, default="strong", help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same action")
    given = parser.parse_args(arguments)
    return answer_each(given.file, lambda data: advice(data, given.level, given.seed))
