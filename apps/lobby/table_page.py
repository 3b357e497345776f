"""The table's page."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from apps.rules.shuffle import commitment_to
from apps.tables.core.state import Table
from apps.tables.phrases import PHRASES
from apps.wallet.levels import all_levels


def table_page(request: HttpRequest, table: Table) -> HttpResponse:
    game, path = table.game, f"/r/{table.setup.code}"
    data = {
        "code": table.setup.code,
        "me": request.user.pk,
        "game": {"id": game.id, "name": game.name, "family": game.family, "seats": game.seats},
        "commitment": commitment_to(table.seed),
        "levels": [{"points": level.threshold, "name": level.name} for level in all_levels()],
        "phrases": [{"id": key, "text": text} for key, text in PHRASES.items()],
        "house_rules": game.house_rules(table.terms.options),
        "invitation_url": settings.PUBLIC_URL + path
        if settings.PUBLIC_URL
        else request.build_absolute_uri(path),
    }
    return render(request, "table/table.html", {"table": data})
