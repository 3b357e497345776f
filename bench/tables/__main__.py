"""Live tables under load, beside two peers. It needs Linux, two cores, Node, PostgreSQL and Redis."""

import argparse
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from bench.tables import report, scenarios
from bench.tables.contenders import OURS, PEERS, started
from bench.tables.generator import CORES
from bench.tables.scenarios import Figures

CHART = Path(__file__).parents[2] / "docs" / "images" / "cpu-per-move.svg"


def noted(what: str, figures: Figures) -> Figures:
    print(what, json.dumps(figures), file=sys.stderr, flush=True)
    return figures


def cost(asked: argparse.Namespace) -> str:
    runs = {}
    for name in asked.on:
        with ExitStack() as stack:
            contenders = {it: stack.enter_context(started(it)) for it in (*PEERS, name)}
            runs[name] = noted(name, scenarios.cost(contenders, asked.rounds))
    CHART.write_text(report.chart(runs))
    return report.costs(runs)


def crowd(asked: argparse.Namespace) -> str:
    runs = {}
    for name in asked.on:
        with started(name) as contender, started(name) as twin:
            runs[name] = noted(name, scenarios.crowd(contender, twin, asked.players, asked.rounds))
    return report.crowds(runs)


def archive(asked: argparse.Namespace) -> str:
    rows = []
    with ExitStack() as stack:
        archives = {name: stack.enter_context(started(name)) for name in asked.on}
        with ThreadPoolExecutor() as pool:
            list(pool.map(scenarios.fill_archive, archives.values(), CORES))
        for name, full in archives.items():
            full.server.start()
            with started(name) as empty:
                run = noted(name, scenarios.cost({"full": full, "empty": empty}, asked.rounds))
            full.stop()
            rows.append(
                [report.NAMES[name], *(report.ratio(run[load], "full", "empty") for load in report.LOADS)]
            )
    return report.table(["With a million hands, against none", *report.LOADS.values()], rows)


def soak(asked: argparse.Namespace) -> str:
    runs = {}
    for name in asked.on:
        with started(name) as contender:
            runs[name] = noted(name, scenarios.soak(contender, asked.minutes))
    return report.soaks(runs)


def main() -> None:
    parts = {part.__name__: part for part in (cost, crowd, archive, soak)}
    parser = argparse.ArgumentParser("python -m bench.tables", description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--on", nargs="+", choices=OURS, default=OURS)
    parser.add_argument("--rounds", type=int, default=3, help="of each measure")
    parser.add_argument("--players", type=int, default=5000, help="in the crowd")
    parser.add_argument("--minutes", type=int, default=20, help="of the soak")
    asked = parser.parse_args()
    os.sched_setaffinity(0, CORES[:1])  # and so does every server that starts from here
    for name in asked.parts:
        print(parts[name](asked), flush=True)


main()
