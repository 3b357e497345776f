"""Bytes a move to all seats, counted at real sockets through a whole match of each game."""

import random
from typing import Any

from tests.support.playing import NAMES, SEATS, plain_action, play_out, start_hand
from tests.support.site import Site

_HANDS = 8
_WECHAT_PICTURE = "https://thirdwx.qlogo.cn/mmopen/vi_32/".ljust(130, "x")  # only its length matters


def bytes_a_move(site: Site, game: str, pictures: bool = False) -> dict[str, float]:
    """Each player has a socket for each figure, so that all are counted on the same moves."""
    guests = [site.guest(name) for name in NAMES[: SEATS[game]]]
    if pictures:
        site.sql("UPDATE accounts_player SET avatar_url = %s", _WECHAT_PICTURE)
    code = guests[0].open_room(game, hands=_HANDS)
    for guest in guests[1:]:
        guest.join(code)
    whole = [guest.connect(code) for guest in guests]
    patched = [guest.connect(code, suffix="?patches=1") for guest in guests]
    brief = [guest.connect(code, suffix="?patches=1&avatars_once=1") for guest in guests]
    before, moves = {seat: seat.state_bytes for seat in whole}, 0

    def choose(state: dict[str, Any]) -> object:
        nonlocal moves
        moves += 1
        return random.choice(state["legal"]) if state["phase"] == "play" else plain_action(state)

    for _ in range(_HANDS):
        start_hand(whole)
        play_out(whole, choose)
    for seat in (*whole, *patched, *brief):
        seat.wait_until_closed()
    return {
        "whole": sum(seat.state_bytes - before[seat] for seat in whole) / moves,
        "patches": sum(seat.state_bytes for seat in patched) / moves,
        "avatars_once": sum(seat.state_bytes for seat in brief) / moves,
    }
