"""Collecting cycles without holding up the tables.

Python starts a collection when objects have grown in number. Here each move replaces about as many as it
makes, so the "young" ones come to be all that there are, and one pass over 5,000 players takes half a second.
"""

import gc
import sys

EVERY_SECONDS = 1
_GROWTH_BEFORE_A_FULL_PASS = 1.3
_NEVER = 2**30


class Collector:
    def __init__(self) -> None:
        young, middle, _ = gc.get_threshold()
        gc.set_threshold(young, middle, _NEVER)
        gc.collect()
        gc.freeze()  # the modules and all else that start-up made
        self._blocks_in_use = sys.getallocatedblocks()

    async def collect(self) -> None:
        """What is new since the last call; everything only when memory has grown."""
        gc.collect(1)
        if sys.getallocatedblocks() > _GROWTH_BEFORE_A_FULL_PASS * self._blocks_in_use:
            gc.collect()
            self._blocks_in_use = sys.getallocatedblocks()
