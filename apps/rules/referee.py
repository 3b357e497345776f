"""`paizhuo referee`: records in, one verdict a line out."""

import argparse
from typing import Any

from apps.rules.game import FINISHED, REDEAL
from apps.rules.lines import answer_each
from apps.rules.records import IllegalRecord, read_record


def verdict(data: object) -> dict[str, Any]:
    """Raises InvalidRecord."""
    try:
        hand = read_record(data).replay()
    except IllegalRecord as error:
        return {"status": "illegal", "at": error.at}
    if hand.phase == FINISHED:
        return {"status": "finished", "scores": list(hand.outcome().scores)}
    if hand.phase == REDEAL:
        return {"status": "redeal"}
    return {
        "status": "playing",
        "phase": hand.phase,
        "turn": hand.turn,
        "legal": [action.to_json() for action in hand.legal()],
        "auto": hand.auto().to_json(),
    }


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("paizhuo referee", description="Print a verdict for each hand record.")
    parser.add_argument("file", help="records, one a line; - is standard input")
    return answer_each(parser.parse_args(arguments).file, verdict)
