"""The load generator's remote control. It runs on the last core; everything measured is on the first."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bench.tables import meter
from bench.tables.contenders import JS, Contender

CORES = sorted(os.sched_getaffinity(0))


class Generator:
    def __init__(self, contender: Contender, process: subprocess.Popen[str]) -> None:
        self._contender, self._process = contender, process

    def order(self, do: str, **details: object) -> dict[str, Any]:
        assert self._process.stdin
        assert self._process.stdout
        print(json.dumps({"do": do, **details}), file=self._process.stdin, flush=True)
        if not (answer := self._process.stdout.readline()):
            raise RuntimeError(
                f"the load generator stopped at {do!r}:\n{self._contender.server.output()[-2000:]}"
            )
        return dict(json.loads(answer))

    def seat(self, tables: int, hands: int = 16) -> None:
        """Bring the number of tables up to this, each connected and at another stage of its hand."""
        self.order("open", count=tables, hands=hands)
        self.order("connect", count=tables)
        self.order("scatter")
        os.sync()  # or the first commits would wait for the disk to catch up with all this

    def watch(self, seconds: float) -> dict[str, Any]:
        """What happens in the next so many seconds at the current pace."""
        self.order("report")
        before, began = self._cpu(), time.monotonic()
        time.sleep(seconds)
        server, helpers, generator = (now - then for now, then in zip(self._cpu(), before, strict=True))
        report, elapsed_ms = self.order("report"), (time.monotonic() - began) * 1000
        return report | {
            "cpu_ms_per_move": (server + helpers) / report["moves"],
            "helpers_cpu_ms_per_move": helpers / report["moves"],
            "moves_per_s": report["moves"] * 1000 / elapsed_ms,
            "core_busy": (server + helpers) / elapsed_ms,
            "generator_busy": generator / elapsed_ms,
        }

    def _cpu(self) -> list[float]:
        groups = (
            [self._contender.server.pid],
            [it.pid for it in self._contender.helpers],
            [self._process.pid],
        )
        return [meter.cpu_ms(group) for group in groups]


@contextmanager
def load_on(contender: Contender) -> Iterator[Generator]:
    command = ["taskset", "-c", str(CORES[-1]), "node", JS / "load.js", contender.wire, str(contender.port)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Generator(contender, process)
        finally:
            process.kill()
