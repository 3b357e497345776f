"""What must hold before a database is replaced."""

import time

from django.conf import settings
from django.core.management import CommandError
from django.db import connection, connections
from django.db.models import Max

from apps.accounts.models import Player
from apps.common.models import Change
from apps.tables.core.presence import LEASE_MS
from apps.tables.leases import RENEW_SECONDS
from apps.tables.models import Lease
from apps.tables.world import now_ms
from config import environment as env


def require_no_server(alias: str) -> None:
    """A fresh lease may be that of a server that has just stopped, so watch whether it is renewed."""
    if Lease._meta.db_table not in connections[alias].introspection.table_names():
        return

    def renewed_at() -> int:
        return Lease.objects.using(alias).aggregate(at=Max("renewed_at"))["at"] or 0

    first = renewed_at()
    lapses_at = min(first, now_ms()) + LEASE_MS
    while now_ms() < lapses_at:
        time.sleep(RENEW_SECONDS / 2)
        if renewed_at() != first:
            raise CommandError("A server is running on this database. Stop it first. Nothing was changed.")


def require_unused() -> None:
    """What a first start leaves behind does not count as data."""
    tables = connection.introspection.table_names()
    if any(model._meta.db_table in tables and model.objects.exists() for model in (Player, Change)):
        raise CommandError(
            "This database already has players or an operator's changes. Back it up if it matters, "
            "then add --replace to discard them. Nothing was changed."
        )


def require_key(key: str) -> None:
    """A generated key is ours to replace. One in the environment is the operator's."""
    if env.text("PAIZHUO_SECRET_KEY") and key != settings.SECRET_KEY:
        raise CommandError(
            "PAIZHUO_SECRET_KEY is not the key of this data, so everybody would be signed out, and guests "
            "would lose their accounts. Set it to the old key (`secret-key` in the backup or the old data "
            "folder), or add --new-key to accept that. Nothing was changed."
        )
