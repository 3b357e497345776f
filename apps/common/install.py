"""What a browser needs to put the site on the home screen."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.templatetags.static import static
from django.views.decorators.cache import cache_control

_FELT = "#0d3b2c"


@cache_control(max_age=3600)
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {
            "src": static(f"icons/icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": use,
        }
        for size in (192, 512)
        for use in ("any", "maskable")
    ]
    description = {
        "id": "/",
        "name": "牌桌",
        "short_name": "牌桌",
        "description": "和亲友在线打牌",
        "lang": "zh-Hans",
        "start_url": "/",
        "display": "standalone",
        "background_color": _FELT,
        "theme_color": _FELT,
        "icons": icons,
    }
    return JsonResponse(description, content_type="application/manifest+json")


@cache_control(max_age=3600)
def favicon(request: HttpRequest) -> HttpResponse:
    return redirect(static("icons/icon-192.png"))
