"""/r/CODE: the table for those who sit at it, an invitation for anybody else."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from apps.common.addresses import client_address
from apps.lobby.finding import find_room
from apps.lobby.table_page import table_page
from apps.tables import log
from apps.tables.core import funding
from apps.tables.core.state import Table


@require_safe
def room_page(request: HttpRequest, code: str) -> HttpResponse:
    player_id = request.user.pk
    room = find_room(code, player_id, client_address(request))
    table = room and log.load(room.pk)
    if table and player_id and table.seat_of(player_id) is not None:
        return table_page(request, table)
    invitation = _invitation(table, player_id) if table and table.format.by_invitation else None
    context = {"code": code, "room": invitation}
    return render(request, "lobby/invitation.html", context, status=200 if invitation else 404)


def _invitation(table: Table, player_id: int | None) -> dict[str, Any]:
    setup = table.setup
    open_to_me = [n for n in table.free_seats if n not in table.held or table.held[n].id == player_id]
    return {
        "name": table.terms.name,
        "game_name": table.game.name,
        "hands": setup.hands,
        "house_rules": table.game.house_rules(table.terms.options),
        "payer": "split" if setup.split else "owner",
        "price": funding.seat_price(table) if setup.split else 0,
        "nicknames": [seat.person.nickname for seat in table.occupied.values()],
        "free_seats": len(open_to_me),
        "closed": table.closed is not None,
    }
