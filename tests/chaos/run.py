"""One run: start the stack and the crowd, break and mend, let every table finish, then check."""

import random
import time
from collections import Counter
from dataclasses import dataclass, field

from tests.chaos import checks, stored, traps
from tests.chaos.crowd import Crowd
from tests.chaos.faults import FAULTS, parts_of
from tests.support.stack import Stack
from tests.support.waiting import wait_until

# The clocks are the product's own.
POLICY = {
    "welcome_coins": checks.WELCOME_COINS,
    "welcome_cards": 100_000,
    "bot_daily_loss": 1_000_000_000,
    "bot_fill_seconds": 3,
    "flee_bar_seconds": 0,
}
LONGEST_WAIT_SECONDS = 900


@dataclass(frozen=True)
class Plan:
    seed: int = 1
    tables: int = 50
    faults: int = 210
    kinds: tuple = tuple(FAULTS)
    down: tuple = (0, 0, 0, 1, 3, 8)  # how long a fault lasts before mending starts; a lease lapses at 5 s
    pace: float = 1.0

    def schedule(self):
        """Every kind in a shuffled order, again and again. Neighbours that can overlap come together."""
        chance, kinds = random.Random(self.seed), []
        while len(kinds) < self.faults:
            kinds += chance.sample(self.kinds, len(self.kinds))
        rounds = [[]]
        for kind in kinds[: self.faults]:
            if any(parts_of(kind) & parts_of(earlier) for earlier in rounds[-1]):
                rounds.append([])
            rounds[-1].append(kind)
        return [(together, chance.choice(self.down)) for together in rounds]


@dataclass
class Outcome:
    seen: object = None
    stored: object = None
    faults: Counter = field(default_factory=Counter)
    hits: list = field(default_factory=list)
    recoveries: list = field(default_factory=list)  # seconds from mending until play has gone on
    problems: list = field(default_factory=list)
    logs: str = ""


def run(plan, say=print):
    outcome = Outcome()
    with Stack(policy=POLICY) as stack:
        say(f"The logs are in {stack.data} until the run ends.")
        traps.install(stack)
        urls, lobby = [server.url for server in stack.servers], stack.guest().api("lobby")
        with Crowd(urls, lobby, tables=plan.tables, seed=plan.seed, pace=plan.pace) as crowd:
            try:
                _torment(stack, crowd, plan, outcome, say)
                crowd.go_home()
                _wait(crowd, crowd.gone.done, "every table to finish")
            except TimeoutError as error:
                outcome.problems.append(f"hung: {error}")
        stack.mend()
        outcome.seen, outcome.stored, outcome.logs = crowd.witness, stored.read(stack), stack.new_output()
        outcome.problems += checks.problems(outcome.seen, outcome.stored)
        outcome.problems += [
            f"unsettled: {hit}" for hit in outcome.hits if hit.hand_id not in outcome.stored.records
        ]
        audit = stack.command("audit", check=False)
        say(f"paizhuo audit: {audit.stdout}{audit.stderr}".strip())
        if audit.returncode:
            outcome.problems.append("paizhuo audit failed")
    return outcome


def _torment(stack, crowd, plan, outcome, say):
    chance = random.Random(plan.seed)
    _wait(crowd, lambda: len(crowd.witness.rooms) >= plan.tables, "the tables to fill")
    _wait_for_play(crowd, plan.tables * 5)
    for kinds, seconds in plan.schedule():
        hits = [hit for kind in kinds if (hit := FAULTS[kind](stack, chance))]
        time.sleep(seconds)
        mending_at = time.monotonic()
        stack.mend()
        stack.wait_for_sweep()
        _wait_for_play(crowd, plan.tables)
        recovery = time.monotonic() - mending_at
        outcome.faults.update(kinds)
        outcome.hits += hits
        outcome.recoveries.append(recovery)
        what = " + ".join(kinds) + "".join(f" (hand {hit.hand_id}: {hit.fate})" for hit in hits)
        say(f"{outcome.faults.total():4} {what}; down {seconds} s, playing {recovery:.1f} s after mending")


def _wait_for_play(crowd, moves):
    goal = len(crowd.witness.moves) + moves
    _wait(crowd, lambda: len(crowd.witness.moves) >= goal, "play to go on")


def _wait(crowd, condition, what):
    wait_until(lambda: crowd.gone.done() or condition(), what, timeout=LONGEST_WAIT_SECONDS)
    if crowd.gone.done():
        crowd.gone.result()  # raises a player's own failure
