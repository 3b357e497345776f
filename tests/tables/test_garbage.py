import asyncio
import gc
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from apps.tables.live.garbage import Collector


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
def collect():
    thresholds, collector = gc.get_threshold(), Collector()

    def run():
        with ThreadPoolExecutor(1) as pool:  # a browser's test may have left a loop running in this thread
            pool.submit(asyncio.run, collector.collect()).result()

    yield run
    gc.unfreeze()
    gc.set_threshold(*thresholds)


def test_a_young_cycle_goes_at_once_and_an_old_one_when_memory_has_grown(collect):
    kept = Cycle()
    young, old = weakref.ref(Cycle()), weakref.ref(kept)
    collect()
    assert young() is None
    del kept
    collect()
    assert old() is not None
    ballast = [object() for _ in range(sys.getallocatedblocks() // 2)]
    collect()
    del ballast
    assert old() is None
