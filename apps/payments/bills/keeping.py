"""Reconciliations that are kept for the operator: each day's own, and those of uploaded bills."""

import logging
from dataclasses import asdict
from datetime import date, timedelta

from django.db import transaction
from django.utils import timezone

from apps.common.outbound import CallFailed
from apps.payments import following
from apps.payments.bills.comparing import compare
from apps.payments.bills.reading import Bill, UnreadableBill, read_bill
from apps.payments.gateways.base import BEIJING, Gateway
from apps.payments.models import Order, Reconciliation

logger = logging.getLogger(__name__)

READY_AFTER = timedelta(days=1, hours=10)  # WeChat has a day's bill by ten the next morning
DAYS_BACK = 30
_MOST_KEPT = 1000  # mismatches of one bill


def keep(
    bill: Bill, title: str, fetched_day: date | None = None, *, day: date | None = None
) -> Reconciliation:
    """`day` is that of an uploaded bill, which its rows cannot tell if it has none."""
    report = compare(bill, fetched_day or day)
    mismatches = report.mismatches
    fields = {
        "title": title[:200],
        "rows": report.rows,
        "paid_fen": report.paid_fen,
        "refunded_fen": report.refunded_fen,
        "mismatch_count": len(mismatches),
        "mismatches": [asdict(mismatch) for mismatch in mismatches[:_MOST_KEPT]],
        "warnings": report.warnings,
    }
    with transaction.atomic():
        following.ask_again(
            [each.out_trade_no for each in mismatches if each.kind == "paid_there_only"][:_MOST_KEPT]
        )
        if fetched_day:
            return Reconciliation.objects.get_or_create(fields, fetched_day=fetched_day)[0]
        return Reconciliation.objects.create(**fields)


def fetch_missing(gateway: Gateway) -> None:
    for day in _missing_days():
        try:
            content = gateway.fetch_bill(day)
            kept = keep(read_bill(content) if content else Bill(), f"{day} 的交易账单", day)
        except (CallFailed, UnreadableBill) as failure:
            logger.warning("The trade bill of %s could not be fetched and read: %s", day, failure)
            continue
        if kept.mismatch_count:
            logger.error("The trade bill of %s has %s mismatches", day, kept.mismatch_count)


def _missing_days() -> list[date]:
    first_order = Order.objects.order_by("id").first()
    if first_order is None:
        return []
    newest = (timezone.now().astimezone(BEIJING) - READY_AFTER).date()
    days = [newest - timedelta(days=back) for back in range(DAYS_BACK)]
    done = set(Reconciliation.objects.filter(fetched_day__in=days).values_list("fetched_day", flat=True))
    opened = first_order.created_at.astimezone(BEIJING).date()
    return [day for day in days if day >= opened and day not in done]
