"""Addresses of this site as people pass them on: in full, and as a QR code."""

import io

import segno
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control


def public_url(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def qr_code(request: HttpRequest, path: str) -> HttpResponse:
    """PNG, since WeChat scans no SVG."""
    image = io.BytesIO()
    segno.make_qr(public_url(request, path), error="m").save(image, kind="png", scale=10, border=2)
    response = HttpResponse(image.getvalue(), "image/png")
    patch_cache_control(response, private=True, max_age=3600)
    return response
