"""Waiting for a condition, never for a length of time."""

import time

PATIENCE = 60  # seconds: long enough for a busy machine, since only a failing test waits it out


def wait_until(condition, what="the condition", *, timeout=PATIENCE, every=0.05):
    """The first true value that `condition()` gives."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {timeout} s for {what}.")
        time.sleep(every)
    return value
