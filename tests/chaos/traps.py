"""Holding a settlement still inside its transaction, so that a kill lands exactly there.

The product has no hook for this. Two triggers in the run's own database wait on a lock that we can take.
"""

from contextlib import contextmanager
from typing import NamedTuple

from tests.support.processes import Process
from tests.support.waiting import wait_until

HALF_WRITTEN = 1  # the ledger has the hand's transfer, but not yet its entries
COMMITTING = 2  # all is written and COMMIT is sent; nobody has been told

_INSTALL = f"""
CREATE FUNCTION chaos_trap() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NOT pg_try_advisory_xact_lock_shared(0, TG_ARGV[0]::int) THEN
        PERFORM set_config(
            'application_name',
            current_setting('application_name') || ' ' || (to_json(NEW) ->> TG_ARGV[1]),
            true
        );
        PERFORM pg_advisory_xact_lock_shared(0, TG_ARGV[0]::int);
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER chaos_half_written AFTER INSERT ON wallet_transfer
    FOR EACH ROW WHEN (NEW.kind = 'hand') EXECUTE FUNCTION chaos_trap({HALF_WRITTEN}, 'key');
CREATE CONSTRAINT TRIGGER chaos_committing AFTER INSERT ON history_playedhand INITIALLY DEFERRED
    FOR EACH ROW EXECUTE FUNCTION chaos_trap({COMMITTING}, 'id');
"""
_WAITING = """
SELECT application_name, backend_xid::text FROM pg_stat_activity
WHERE wait_event = 'advisory' AND application_name LIKE '%% %%' AND backend_xid IS NOT NULL
"""


class Caught(NamedTuple):
    process: Process
    hand_id: str
    transaction: str


class Hit(NamedTuple):
    hand_id: str
    fate: str  # of the transaction that was settling it


def install(stack):
    with stack.postgres.connect() as database:
        database.execute(_INSTALL)


@contextmanager
def settlement_held(stack, trap):
    """Waits for the next settlement to reach the trap, and keeps it there until the block ends."""
    with stack.postgres.connect() as database:
        database.execute("SELECT pg_advisory_lock(0, %s)", [trap])
        name, transaction = wait_until(
            lambda: database.execute(_WAITING, []).fetchone(), "a settlement", timeout=300
        )
        name, hand_id = name.split()
        yield Caught(next(it for it in stack.processes if it.log.stem == name), hand_id, transaction)


def fate(stack, caught):
    """What PostgreSQL says became of the transaction: "committed" or "aborted"."""

    def ended():
        [(status,)] = stack.sql("SELECT pg_xact_status(%s::xid8)", caught.transaction)
        return status != "in progress" and status

    return wait_until(ended, "the transaction to end", every=0.25)
