"""What a player's page shows under their details."""

from typing import Any

from apps.accounts.models import Player
from apps.console.admin.cells import link, moment
from apps.console.admin.ledger import cause
from apps.history.models import Part
from apps.wallet.balances import balances_of
from apps.wallet.levels import level_of
from apps.wallet.models import Unit
from apps.wallet.statement import entries_of

_LATEST = 8


def overview(player: Player) -> dict[str, Any]:
    balances = balances_of(player.pk)
    figures = {
        "可用房卡": balances.cards,
        "预留中的房卡": balances.reserved,
        "金币": balances.coins,
        f"积分（{level_of(balances.points).name}）": balances.points,
    }
    statements = [_statement(player, unit) for unit in (Unit.CARDS, Unit.COINS, Unit.POINTS)]
    return {"figures": figures, "tables": [_hands(player), *statements]}


def _statement(player: Player, unit: Unit) -> dict[str, Any]:
    rows = [
        [
            moment(entry.created_at),
            entry.transfer.get_kind_display(),
            f"{entry.amount:+}",
            entry.balance,
            cause(entry.transfer),
        ]
        for entry in entries_of(player.pk, unit)[:_LATEST]
    ]
    everything = {"player__id__exact": player.pk, "account__exact": "player", "unit__exact": unit.value}
    return {
        "title": f"{unit.label}流水",
        "more": link("查看全部", "wallet_entry_changelist", **everything),
        "headers": ["时间", "类型", "变动", "余额", "来由"],
        "rows": rows,
    }


def _hands(player: Player) -> dict[str, Any]:
    parts = Part.objects.filter(player=player).select_related("hand").defer("hand__record")
    rows = [
        [
            moment(part.ended_at),
            link(part.hand_id, "history_playedhand_change", part.hand_id),
            part.get_game_display(),
            f"{part.hand.get_room_kind_display()} {part.hand.room_code}",
            "本人逃跑" if part.fled else part.hand.get_ending_display(),
            f"{part.score:+}",
            f"{part.coins:+}" if part.hand.stake else "",
        ]
        for part in parts.order_by("-ended_at", "-id")[:_LATEST]
    ]
    return {
        "title": "最近的牌局",
        "more": link("查看全部", "history_playedhand_changelist", q=player.pk),
        "headers": ["时间", "牌局号", "游戏", "房间", "结局", "得分", "金币"],
        "rows": rows,
    }
