"""The folders that `write.py` has left here, one for each release."""

import json
import lzma
from pathlib import Path

HERE = Path(__file__).parent
RELEASES = sorted(facts.parent.name for facts in HERE.glob("*/facts.json.xz"))


def unpacked(release, name):
    return lzma.decompress((HERE / release / f"{name}.xz").read_bytes())


def facts_of(release):
    return json.loads(unpacked(release, "facts.json"))


def records_of(release):
    return [json.loads(line) for line in (HERE / release / "records.jsonl").read_text().splitlines()]
