"""Log records as JSON lines or for reading. Either way, text cannot forge a line or leak a secret.

Name what a record is about in `extra`, as in `logger.info("The room opened", extra={"room": code})`.
"""

import json
import logging
import os
import re
import textwrap
from collections.abc import Mapping
from contextvars import ContextVar
from datetime import datetime
from typing import Any
from urllib.parse import unquote
from zoneinfo import ZoneInfo

from django.conf import settings
from django.http import HttpRequest

_HIDDEN = "[secret]"
_SHORTEST_SECRET = 12  # hiding a shorter one would blank out ordinary words
_SECRET_VARIABLE = re.compile(r"(_SECRET|_KEY|PASSWORD)$")
_URL_PASSWORD = re.compile(r"://[^:/@\s]*:([^@\s]+)@")
_SECRET_PARAMETER = re.compile(r"(?<=[?&])(secret|access_token|code|ticket)=[^&\s'\"]+")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NOT_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime", "request", "data", "color_message"}
_ROUTE_FIELDS = {"code": "room", "room_id": "room_id", "hand_id": "hand", "out_trade_no": "order"}

_subject: ContextVar[Mapping[str, object]] = ContextVar("subject")


def about(**fields: object) -> None:
    """Add these fields to every later record of this asyncio task, and of the tasks that it starts."""
    _subject.set(fields)


class _Formatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__()
        self._zone = ZoneInfo(settings.TIME_ZONE)
        self._secrets = _known_secrets()

    def entry(self, record: logging.LogRecord) -> dict[str, Any]:
        fields = {**_subject.get({}), **{k: v for k, v in vars(record).items() if k not in _NOT_FIELDS}}
        secrets = self._secrets
        if isinstance(request := getattr(record, "request", None), HttpRequest):
            route = request.resolver_match.kwargs if request.resolver_match else {}
            fields |= {"method": request.method, "path": request.path}
            fields |= {field: route[name] for name, field in _ROUTE_FIELDS.items() if name in route}
            secrets = [*secrets, route["token"]] if "token" in route else secrets
        if record.exc_info:
            fields["exception"] = self.formatException(record.exc_info)
        time = datetime.fromtimestamp(record.created, self._zone).isoformat(timespec="milliseconds")
        return {
            "time": time,
            "level": record.levelname,
            "logger": record.name,
            "message": _without(secrets, record.getMessage()),
            **{name: _without(secrets, value) for name, value in fields.items()},
        }


class JsonFormatter(_Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _as_json(self.entry(record))


class ReadableFormatter(_Formatter):
    """Only a traceback takes more than one line, and it is indented."""

    def format(self, record: logging.LogRecord) -> str:
        entry = self.entry(record)
        exception = entry.pop("exception", "")
        words = [_printable(entry.pop(name)) for name in ("time", "level", "logger", "message")]
        line = " ".join([*words, *(f"{name}={_as_json(value)}" for name, value in entry.items())])
        traceback = "\n".join(map(_printable, exception.splitlines()))
        return f"{line}\n{textwrap.indent(traceback, '    ')}" if traceback else line


def _known_secrets() -> list[str]:
    found = {settings.SECRET_KEY}
    for name, value in os.environ.items():
        if _SECRET_VARIABLE.search(name):
            found.add(value)
        elif password := _URL_PASSWORD.search(value):
            found |= {password[1], unquote(password[1])}
    return sorted((secret for secret in found if len(secret) >= _SHORTEST_SECRET), key=len, reverse=True)


def _without(secrets: list[str], value: object) -> object:
    if not isinstance(value, str):
        return value
    for secret in secrets:
        value = value.replace(secret, _HIDDEN)
    return _SECRET_PARAMETER.sub(rf"\1={_HIDDEN}", value)


def _as_json(value: object) -> str:
    return _printable(json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str))


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
