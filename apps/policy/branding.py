"""The name and pictures under which players know the site."""

from typing import Any

from django.http import HttpRequest

from apps.policy.current import policy


def context(request: HttpRequest) -> dict[str, Any]:
    """A template calls these only if it uses them."""
    return {"site_name": lambda: policy().site_name}
