"""The admin in the table's colours. `UNFOLD` in the settings names these."""

from django.http import HttpRequest
from django.templatetags.static import static

from apps.policy import branding
from apps.policy.current import policy


def title(request: HttpRequest) -> str:
    return f"{policy().site_name}运营后台"


def icon(request: HttpRequest) -> str:
    return branding.logo()


def styles(request: HttpRequest) -> str:
    return static("css/console.css")


def felt_greens(request: HttpRequest) -> dict[str, str]:
    return {
        "50": "#eefaf4",
        "100": "#d6f2e3",
        "200": "#b0e4cb",
        "300": "#7ccfac",
        "400": "#4fb88e",
        "500": "#2f9e74",
        "600": "#1d7353",
        "700": "#17694a",
        "800": "#14553f",
        "900": "#0d3b2c",
        "950": "#07241a",
    }


def favicons(request: HttpRequest) -> list[dict[str, str]]:
    if logo := branding.logo():
        return [{"rel": "icon", "type": "image/png", "href": logo}]
    return [{"rel": "icon", "type": "image/svg+xml", "href": static("icons/icon.svg")}]
