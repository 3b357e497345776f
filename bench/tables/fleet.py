"""What matters with many servers: the others' tables, deserted tables, and the loss of one server."""

import re
import subprocess
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from bench.tables import meter
from bench.tables.contenders import Contender, Production, require_no_failure
from bench.tables.generator import CORES, load_on
from bench.tables.scenarios import SECONDS_BETWEEN_MOVES, Figures, prepared
from tests.deploy.deployment import Nginx
from tests.support.processes import LOOPBACK, free_port
from tests.support.site import Server, Site
from tests.support.waiting import wait_until

STAGES = ("waiting", "playing")
NOT_YET = 2**62  # a deadline
_OWN_TABLES = 25
_SERVERS = 4


def idle(alone: Contender, among_many: Contender, tables: int, rounds: int) -> list[Figures]:
    """CPU ms a second of a server and its connections to PostgreSQL, while its own players only ping."""
    contenders = {"alone": alone, "among_many": among_many}

    def readings() -> Figures:
        return {name: _own_cpu_ms(contender) for name, contender in contenders.items()}

    def one_round(seconds: int = 9) -> Figures:
        before, whole = readings(), meter.cpu_ms(among_many.pids) - meter.cpu_ms(alone.pids)
        time.sleep(seconds)
        extra = meter.cpu_ms(among_many.pids) - meter.cpu_ms(alone.pids) - whole
        own = {name: (reading - before[name]) / seconds for name, reading in readings().items()}
        return own | {"more_for_the_site": extra / seconds}

    with prepared(contenders, lambda load: load.seat(_OWN_TABLES)):
        assert among_many.site
        _open_on_another_server(among_many.site, tables)
        time.sleep(3)
        return [one_round() for _ in range(rounds)]


def _open_on_another_server(site: Site, count: int) -> None:
    """Copies of the first room and its head, which is all that a server could read of them."""
    changes = {
        "rooms_room": "'id', number, 'code', 'x' || to_hex(number)",
        "tables_head": f"'room_id', number, 'servers', 'elsewhere', 'due_at', {NOT_YET}",
    }
    for table, changed in changes.items():
        site.sql(
            f"INSERT INTO {table} SELECT copy.* FROM (SELECT {table} AS row FROM {table} LIMIT 1) AS first,"
            f" generate_series(1001, {1000 + count}) AS number,"
            f" jsonb_populate_record(first.row, jsonb_build_object({changed})) AS copy"
        )
    site.sql("VACUUM ANALYZE")
    site.sql("CHECKPOINT")


def _own_cpu_ms(contender: Contender) -> float:
    assert contender.site
    backends = contender.site.sql("SELECT pid FROM pg_stat_activity WHERE application_name = 'server'")
    return meter.running_ms([contender.server.pid, *(pid for (pid,) in backends)])


def deserted(contender: Contender, tables: int, stage: str) -> Figures:
    """From the moment that they all fall due until the last is settled, on all cores."""
    site, share = contender.site, tables // len(CORES)
    assert isinstance(site, Production)
    fill = f"from bench.tables.deserting import desert; desert({share}, {stage!r})"
    with ThreadPoolExecutor() as pool:
        list(pool.map(site.python, [fill] * len(CORES)))
    time.sleep(1)  # the length of their clocks
    # Told that the history is empty, as no running site's is, PostgreSQL would scan it for each foreign key.
    for (name,) in site.sql("SELECT relname FROM pg_stat_user_tables WHERE pg_relation_size(relid) > 0"):
        site.sql(f"ANALYZE {name}")
    site.sql("CHECKPOINT")
    cpu_ms, began = meter.cpu_ms(contender.pids), time.monotonic()
    with site.postgres.connect() as database:
        due = [int(time.time() * 1000)]
        database.execute("UPDATE tables_head SET due_at = %s WHERE due_at = %s", [*due, NOT_YET])
        left = "SELECT 1 FROM tables_head WHERE open AND due_at <= %s LIMIT 1"
        wait_until(lambda: not database.execute(left, due).fetchall(), "the last", timeout=300, every=0.1)
    return {
        "tables": share * len(CORES),
        "seconds": time.monotonic() - began,
        "cpu_ms": meter.cpu_ms(contender.pids) - cpu_ms,
    }


class _Cluster(Production):
    """Four servers behind deploy/nginx/nginx.conf, with its TLS."""

    def __init__(self) -> None:
        super().__init__()
        self.servers = [Server(self.data / f"server{number}.log", self.env) for number in range(_SERVERS)]
        self.port = free_port()
        self.nginx = _nginx_before(self.port, self.servers)
        self.processes = [*self.servers, self.worker, self.nginx]


def _nginx_before(port: int, servers: Sequence[Server]) -> Nginx:
    first, second, *others = servers
    first.service, second.service = "server1", "server2"
    nginx = Nginx(port, [first, second])
    lines = [f"server {LOOPBACK}:{server.port} max_fails=0;" for server in (second, *others)]
    configuration = nginx.folder / "nginx.conf"
    configuration.write_text(configuration.read_text().replace(lines[0], " ".join(lines)))
    return nginx


def cluster(players: int, seconds: int = 20) -> Figures:
    """A move a table every three seconds; then one server is killed, and stays dead."""
    tables = players // 4
    with _Cluster() as site:
        victim, *others = site.servers
        trust = {"NODE_EXTRA_CA_CERTS": str(site.nginx.folder / "fullchain.pem")}
        helpers = (site.postgres, site.redis, site.worker, site.nginx, *others)
        with load_on(Contender("paizhuo", victim, site.port, helpers, site, "https", trust)) as load:
            load.seat(tables)
            load.order("pace", per_second=tables / SECONDS_BETWEEN_MOVES)
            proxy_ms, stored, wire = meter.cpu_ms([site.nginx.pid]), _stored_bytes(site), _sent_bytes(site)
            steady = load.watch(seconds)
            steady["proxy_cpu_ms"] = meter.cpu_ms([site.nginx.pid]) - proxy_ms
            steady["stored_bytes"] = _stored_bytes(site) - stored
            steady["wire_bytes"] = sum(sent - wire.get(peer, 0) for peer, sent in _sent_bytes(site).items())
            victim.kill()
            killed_at = time.monotonic()
            time.sleep(0.3)  # until its players have noticed
            meanwhile = load.order("recover") | load.order("report")
            playing_after = time.monotonic() - killed_at
        require_no_failure(site)
    return {"players": players, "steady": steady, "meanwhile": meanwhile, "playing_after_s": playing_after}


def _stored_bytes(site: Production) -> int:
    return int(str(site.sql("SELECT pg_database_size(current_database())")[0][0]))


def _sent_bytes(site: _Cluster) -> dict[str, int]:
    """From nginx on each connection: pongs and TLS included, and 52 bytes of IP and TCP for each packet."""
    command = ["ss", "--tcp", "--info", "--oneline", "state", "established", f"sport = :{site.port}"]
    listing = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    counts = re.findall(r"(:\d+)\s+[a-z].* bytes_sent:(\d+).* segs_out:(\d+)", listing)
    return {peer: int(sent) + 52 * int(packets) for peer, sent, packets in counts}
