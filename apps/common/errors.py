"""Errors in Chinese: JSON under /api/, a page anywhere else."""

import logging
import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from apps.common.limits import TooMany
from apps.common.refusal import Refusal

logger = logging.getLogger(__name__)

_REFUSALS = {
    400: ("bad_request", "这个请求有问题，请刷新页面后再试。"),
    401: ("not_signed_in", "请先登录。"),
    403: ("forbidden", "你没有权限查看或进行这项操作。"),
    404: ("not_found", "没有找到你要的内容，链接可能不完整或已经失效。"),
    405: ("method_not_allowed", "这个地址不支持这种请求方式。"),
    406: ("not_acceptable", "这个地址只返回 JSON。"),
    413: ("too_large", "提交的内容太大了。"),
    415: ("not_json", "请用 JSON 提交（Content-Type: application/json）。"),
    500: ("server_error", "我们这边出了点问题，请稍后再试。"),
    503: ("try_again", "服务器正忙，请稍后再试。"),
}
_HEADINGS = {
    403: "不能访问",
    404: "找不到这一页",
    429: "请稍等一会儿",
    500: "出了点问题",
    503: "请稍等一会儿",
}


def refusal_for(status: int) -> Refusal:
    return Refusal(*_REFUSALS.get(status, _REFUSALS[400]), status)


def stale_page() -> Refusal:
    return Refusal("csrf_failed", "页面已经过期，请刷新后再试，并确认浏览器没有禁用 Cookie。", 403)


def unavailable(error: BaseException) -> Refusal:
    logger.warning("The database did not answer: %s", error)
    return refusal_for(503)


def headers_of(refusal: Refusal) -> dict[str, str]:
    if isinstance(refusal, TooMany):
        return {"Retry-After": str(refusal.retry_after)}
    return {"WWW-Authenticate": "Bearer"} if refusal.status == 401 else {}


def respond(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    status, headers = refusal.status, headers_of(refusal)
    if request.path.startswith("/api/"):
        return JsonResponse(refusal.body, status=status, headers=headers)
    context = {
        "status": status,
        "heading": _HEADINGS.get(status, "没能完成"),
        "message": refusal.message,
        "needs_support": refusal.code == "banned",
        "retry": "/" + request.get_full_path().lstrip("/") if status in (429, 500, 503) else "",
    }
    # Rendered without the request, so that it needs neither the session nor the database.
    return HttpResponse(render_to_string("common/error.html", context), status=status, headers=headers)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return respond(request, refusal_for(400))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return respond(request, refusal_for(403))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return respond(request, stale_page())


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return respond(request, refusal_for(404))


def server_error(request: HttpRequest) -> HttpResponse:
    return respond(request, refusal_for(503 if database_away(sys.exception()) else 500))


def database_away(error: BaseException | None) -> bool:
    if error is None:
        return False
    return isinstance(error, OperationalError | InterfaceError) or database_away(error.__context__)
