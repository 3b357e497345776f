"""Which server processes are up, and when none was."""

from django.db import transaction
from django.db.models import Max

from apps.tables.core.commands import Span
from apps.tables.core.presence import LEASE_MS
from apps.tables.models import Lease, Outage
from apps.tables.world import now_ms

RENEW_SECONDS = 0.5
_OUTAGES_MATTER_MS = 3 * 3600 * 1000  # longer than any clock that could have run into one


@transaction.atomic
def renew(server: str) -> None:
    """A gap is recorded in the transaction that ends it, so no sweep sees the new lease without it."""
    newest = Lease.objects.aggregate(at=Max("renewed_at"))["at"]
    now = now_ms()
    if newest is not None and now - newest > LEASE_MS:
        Outage.objects.bulk_create([Outage(began=newest, ended=now)], ignore_conflicts=True)
    if not Lease.objects.filter(pk=server).update(renewed_at=now):
        Lease.objects.create(server=server, renewed_at=now)


def lapsed() -> dict[str, int]:
    return dict(Lease.objects.filter(renewed_at__lt=now_ms() - LEASE_MS).values_list("server", "renewed_at"))


def recent_outages() -> tuple[Span, ...]:
    recent = Outage.objects.filter(ended__gt=now_ms() - _OUTAGES_MATTER_MS)
    return tuple(recent.order_by("began").values_list("began", "ended"))
