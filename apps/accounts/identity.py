"""Who is behind a socket, and when it has to close."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, parse_cookie

from apps.accounts import credentials
from apps.accounts.models import Player
from apps.common import sql


@dataclass(frozen=True, slots=True)
class Identity:
    player_id: int
    credential: str
    by_cookie: bool  # then the handshake's Origin must be checked


def identify(headers: Mapping[str, str]) -> Identity | None:
    """From a handshake's headers, named in lower case. One query for a token, two for a session."""
    secret = credentials.bearer_secret(headers.get("authorization", ""))
    if secret is not None:
        token = credentials.find_active_token(secret)
        return Identity(token.player_id, token.credential, False) if token else None

    key = parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME, "")
    if not (key.isascii() and key.isalnum()):
        return None
    request = HttpRequest()
    request.session = SessionStore(key)
    player = auth.get_user(request)
    if not isinstance(player, Player):
        return None
    return Identity(player.pk, credentials.session_credential(request.session), True)


def revoked_since(moment: datetime) -> set[str]:
    """The credentials ended since then; "player:ID" stands for all of that player's.

    An ending is stamped before it commits, so let each call overlap the last by a few seconds.
    """
    ended = sql.rows("SELECT credential FROM accounts_revocation WHERE at >= %s", sql.stored_time(moment))
    return {credential for (credential,) in ended}
