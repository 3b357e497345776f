"""How large a request's body may be. Only an operator who may upload a bill can send a large one."""

from typing import Any

from channels.db import database_sync_to_async
from django.db import InterfaceError, OperationalError

from apps.accounts.identity import identify
from apps.accounts.models import Player
from apps.common.api import MAX_BODY_BYTES
from apps.payments.bills.reading import LARGEST_BILL

LARGEST_ADMIN_FORM = 1 << 20
BILL_UPLOAD = "/admin/payments/reconciliation/add/"


async def largest_body(scope: Any) -> int:
    if not scope["path"].startswith("/admin/"):
        return MAX_BODY_BYTES
    if scope["path"] == BILL_UPLOAD and await database_sync_to_async(_may_upload)(dict(scope["headers"])):
        return LARGEST_BILL + LARGEST_ADMIN_FORM
    return LARGEST_ADMIN_FORM


def _may_upload(headers: dict[bytes, bytes]) -> bool:
    try:
        who = identify({"cookie": headers.get(b"cookie", b"").decode("latin-1")})
        return bool(who and Player.objects.get(pk=who.player_id).has_perm("payments.add_reconciliation"))
    except (OperationalError, InterfaceError):
        return False
