"""The servers that are measured, each with everything that it needs."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from tests.support.processes import LOOPBACK, Process, free_port, scratch_folder
from tests.support.services import Postgres, Redis
from tests.support.site import MANAGE, Site, clean_environment, migrate

JS = Path(__file__).with_name("js")
PEERS = ("boardgameio", "colyseus")
OURS = ("sqlite", "postgres")

# Tables wait while the others are being opened; a run that measures clocks shortens them.
CLOCKS = ("clock_bid", "clock_bury", "clock_trump", "clock_play")
_POLICY = {
    "welcome_cards": 100_000,
    "max_open_rooms": 100_000,
    "clock_ready": 3600,
    **dict.fromkeys(CLOCKS, 3600),
}


@dataclass(frozen=True)
class Contender:
    wire: str
    server: Process
    port: int
    helpers: tuple[Process, ...] = ()  # the database, Redis, the workers
    site: Site | None = None

    @property
    def pids(self) -> list[int]:
        return [process.pid for process in (self.server, *self.helpers)]

    def stop(self) -> None:
        for process in (self.server, *reversed(self.helpers)):
            process.kill()


class _Peer(Process):
    def __init__(self, name: str) -> None:
        self.port = free_port()
        log, env = scratch_folder(name) / "server.log", clean_environment(NODE_ENV="production")
        super().__init__(["node", JS / "peers" / f"{name}.js", self.port], log, env=env)

    def is_ready(self) -> bool:
        with suppress(OSError), socket.create_connection((LOOPBACK, self.port)):
            return True
        return False


class _Production(Site):
    """One server, all the workers and beat, Redis, and PostgreSQL with its default durability."""

    def __init__(self) -> None:
        self.postgres, self.redis = Postgres(), Redis()
        self.postgres.arguments.append("--fsync=on")
        super().__init__(
            env={"DATABASE_URL": self.postgres.url(), "REDIS_URL": self.redis.url}, policy=_POLICY
        )
        self.worker = Process([*MANAGE, "worker", "--beat"], self.data / "worker.log", env=self.env)
        self.processes.append(self.worker)

    def close(self) -> None:
        super().close()
        self.redis.kill()
        self.postgres.kill()

    def sql(self, statement: str, *parameters: object) -> list[tuple[object, ...]]:
        with self.postgres.connect() as database:
            cursor = database.execute(statement, parameters or None)
            return cursor.fetchall() if cursor.description else []

    def _create_database(self) -> None:
        self.postgres.start()
        self.redis.start()
        migrate(self.env)


@contextmanager
def started(name: str) -> Iterator[Contender]:
    if name in PEERS:
        with _Peer(name) as peer:
            yield Contender(name, peer, peer.port)
        return
    with _Production() if name == "postgres" else Site(policy=_POLICY) as site:
        helpers = (site.postgres, site.redis, site.worker) if isinstance(site, _Production) else ()
        yield Contender("paizhuo", site.server, site.server.port, helpers, site)
        if "Traceback" in (output := site.new_output()):
            raise RuntimeError(f"the server failed during the run:\n{output[-4000:]}")
