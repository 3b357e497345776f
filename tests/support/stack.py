"""The production stack on one machine: PostgreSQL, Redis, two servers, a Celery worker and beat."""

import time

from tests.support.processes import Process
from tests.support.services import Postgres, Redis
from tests.support.site import Server, Site, migrate
from tests.support.waiting import wait_until


class Stack(Site):
    """Each process gives PostgreSQL its name, so the database can say which of them wrote what."""

    def __init__(self, *, policy=None, env=None):
        self.postgres, self.redis = Postgres(), Redis()
        addresses = {"DATABASE_URL": self.postgres.url(), "REDIS_URL": self.redis.url}
        super().__init__(env=addresses | {"PGAPPNAME": "server"} | (env or {}), policy=policy)
        self.servers = [self.server, Server(self.data / "server2.log", self.env | {"PGAPPNAME": "server2"})]
        self.worker = self._celery("worker")
        self.beat = self._celery("beat", "--beat", "--queue=reviews")  # apart, to be killed apart
        self.processes = [*self.servers, self.worker, self.beat]

    def start(self):
        super().start()
        self.wait_for_sweep()
        return self

    def close(self):
        super().close()
        self.redis.kill()
        self.postgres.kill()

    def mend(self):
        """Start whatever was stopped or killed. Nothing may have ended by itself."""
        for group in ([self.postgres, self.redis], self.processes):
            down = [process for process in group if not process.running]
            for process in down:
                process.launch()
            for process in down:
                process.wait_until_ready()

    def wait_for_sweep(self):
        """Until beat, Redis, the worker and PostgreSQL have all done their part in one more sweep."""
        now = int(time.time() * 1000)
        wait_until(lambda: self.sql("SELECT 1 FROM tables_sweep WHERE at > %s", now), "a sweep", every=0.2)

    def sql(self, statement, *parameters):
        with self.postgres.connect() as database:
            cursor = database.execute(statement, parameters or None)
            return cursor.fetchall() if cursor.description is not None else []

    def _celery(self, name, *options):
        env = self.env | {"PGAPPNAME": name}
        return Process([*self.program, "worker", *options], self.data / f"{name}.log", env=env, cwd=self.data)

    def _create_database(self):
        self.postgres.start()
        self.redis.start()
        migrate(self.env)
        self.sql("ALTER TABLE tables_entry ADD writer text DEFAULT current_setting('application_name')")
