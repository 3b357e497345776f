from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection

from apps.common.refusal import Refusal


def race(*calls):
    """Run the calls at once, each on a connection of its own. A refused call gives its code."""
    start = Barrier(len(calls))

    def run(call):
        try:
            start.wait(30)
            return call()
        except Refusal as refusal:
            return refusal.code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))
