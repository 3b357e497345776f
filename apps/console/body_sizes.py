"""How large a request's body may be. Only an operator who may upload a file can send a large one."""

import re
from typing import Any

from channels.db import database_sync_to_async
from django.db import InterfaceError, OperationalError

from apps.accounts.identity import identify
from apps.accounts.models import Player
from apps.common.api import MAX_BODY_BYTES
from apps.payments.bills.reading import LARGEST_BILL
from apps.policy.pictures import LARGEST_UPLOAD
from apps.voices.api import LARGEST_CLIP

LARGEST_ADMIN_FORM = 1 << 20
_VOICE = re.compile(r"/api/v1/rooms/\w+/voice")
BILL_UPLOAD = "/admin/payments/reconciliation/add/"
# For each page that takes files: who may send them, and how large they are in all.
_UPLOADS = {
    BILL_UPLOAD: ("payments.add_reconciliation", LARGEST_BILL),
    "/admin/policy/policy/1/change/": ("policy.change_policy", 2 * LARGEST_UPLOAD),
}


async def largest_body(scope: Any) -> int:
    if _VOICE.fullmatch(scope["path"]):
        return LARGEST_CLIP
    if not scope["path"].startswith("/admin/"):
        return MAX_BODY_BYTES
    permission, files = _UPLOADS.get(scope["path"], ("", 0))
    if files and await database_sync_to_async(_may_upload)(dict(scope["headers"]), permission):
        return files + LARGEST_ADMIN_FORM
    return LARGEST_ADMIN_FORM


def _may_upload(headers: dict[bytes, bytes], permission: str) -> bool:
    try:
        who = identify({"cookie": headers.get(b"cookie", b"").decode("latin-1")})
        return bool(who and Player.objects.get(pk=who.player_id).has_perm(permission))
    except (OperationalError, InterfaceError):
        return False
