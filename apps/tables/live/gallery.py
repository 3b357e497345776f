"""The watchers of one server process: keeping their sockets and their rows in step."""

import secrets
from collections import defaultdict
from collections.abc import Mapping, Sequence

from apps.tables import watching
from apps.tables.live import link as links
from apps.tables.live.host import Host
from apps.tables.live.link import Link
from apps.tables.live.table import LiveTable


class Gallery:
    def __init__(self, host: Host, tables: Mapping[int, LiveTable]) -> None:
        self.links: dict[str, Link] = {}  # by ticket; each one's row has been stored
        self.lease_was_swept = False  # since the last `follow`, and every row with it
        self._host, self._tables = host, tables
        self._tickets: set[str] = set()  # also those whose row is on its way
        self._watched: set[int] = set()

    def new_ticket(self) -> str:
        self._tickets.add(ticket := secrets.token_hex(8))
        return ticket

    def release(self, ticket: str) -> None:
        self._tickets.discard(ticket)
        if self.links.pop(ticket, None):
            self._delete_rows([ticket])

    def follow(self, rows: Sequence[watching.Row], stored_before: Mapping[str, Link]) -> None:
        """Act on the rows that the pulse has read. `stored_before` is `links` as it was before the read."""
        mine = {row.ticket for row in rows if row.server == self._host.id}
        for ticket in stored_before.keys() - mine:
            stored_before[ticket].close(links.TRY_LATER if self.lease_was_swept else links.DISMISSED)
        self.lease_was_swept = False
        if left_behind := mine - self._tickets:  # the database was away when their sockets closed
            self._delete_rows(list(left_behind))
        audiences: dict[int, list[watching.Row]] = defaultdict(list)
        for row in rows:
            if row.ticket not in left_behind:
                audiences[row.room_id].append(row)
        for room_id in audiences.keys() | self._watched:
            if live := self._tables.get(room_id):
                live.show_audience(audiences.get(room_id, ()))
        self._watched = set(audiences)

    def _delete_rows(self, tickets: list[str]) -> None:
        self._host.start(self._host.commits.run(watching.release, tickets))
