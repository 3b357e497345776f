"""Prometheus metrics, on a port of their own that no proxy forwards. Each server is scraped by itself.

Counters are a server's own. What workers do is read from the database, by gauges that an app declares with
`stored_gauges` in its `metrics` module, so every server reports the same and workers need no port.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

import prometheus_client
from django.db import InterfaceError, OperationalError, connection
from django.utils.module_loading import autodiscover_modules
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

Reader: TypeAlias = Callable[[], Iterable[GaugeMetricFamily]]

_readers: list[Reader] = []


def stored_gauges(reader: Reader) -> Reader:
    _readers.append(reader)
    return reader


class StoredGauges(Collector):
    def describe(self) -> list[GaugeMetricFamily]:
        return []  # else registering would already query

    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            gauges = [gauge for reader in _readers for gauge in reader()]
        except (OperationalError, InterfaceError):
            gauges = []
        finally:
            connection.close()  # each scrape has a thread of its own
        yield GaugeMetricFamily("paizhuo_database_up", "Whether the database answered.", bool(gauges))
        yield from gauges


def publish(host: str, port: int) -> None:
    """From a thread, so that they are still answered when the event loop or the database is stuck."""
    autodiscover_modules("metrics")
    prometheus_client.disable_created_metrics()  # type: ignore[no-untyped-call]
    prometheus_client.REGISTRY.register(StoredGauges())
    prometheus_client.start_http_server(port, host)
