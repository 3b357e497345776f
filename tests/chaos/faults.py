"""The faults. Each breaks something; the run waits a while and then mends the stack."""

import os
import signal
from pathlib import Path

from tests.chaos import traps


def server(stack, chance):
    chance.choice(stack.servers).kill()


def servers(stack, chance):
    """The worker and beat go on sweeping tables that nobody can reach."""
    for each in stack.servers:
        each.kill()


def settling(stack, chance):
    return _kill_settler(stack, traps.HALF_WRITTEN)


def committing(stack, chance):
    return _kill_settler(stack, traps.COMMITTING)


def worker(stack, chance):
    stack.worker.kill()


def worker_child(stack, chance):
    """One queue's process, which `paizhuo worker` itself must replace."""
    pid = stack.worker.pid
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    os.kill(int(chance.choice(children)), signal.SIGKILL)


def beat(stack, chance):
    stack.beat.kill()


def postgres_restart(stack, chance):
    stack.postgres.stop()


def postgres_crash(stack, chance):
    stack.postgres.kill()


def postgres_settling(stack, chance):
    with traps.settlement_held(stack, chance.choice([traps.HALF_WRITTEN, traps.COMMITTING])) as caught:
        stack.postgres.kill()
    return traps.Hit(caught.hand_id, "crashed")


def redis_empty(stack, chance):
    stack.redis.empty()


def redis_restart(stack, chance):
    stack.redis.kill()


def everything(stack, chance):
    for process in (*stack.processes, stack.redis, stack.postgres):
        process.kill()


def _kill_settler(stack, trap):
    with traps.settlement_held(stack, trap) as caught:
        next(process for process in stack.processes if process.log.stem == caught.process).kill()
    return traps.Hit(caught.hand_id, traps.fate(stack, caught))


_ALL = [
    *(server, servers, settling, committing, worker, worker_child, beat),
    *(postgres_restart, postgres_crash, postgres_settling, redis_empty, redis_restart, everything),
]
FAULTS = {fault.__name__: fault for fault in _ALL}
