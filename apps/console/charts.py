"""A bar for each day, measured in percentages of the drawing."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from apps.console.days import figure_of, label_of
from apps.console.models import Day

_NOTHING = Decimal(0)
_HINTS = {
    "peak_online": "每分钟数一次",
    "peak_tables": "每分钟数一次",
    "hands": "含练习",
    "new_players": "当天注册",
    "returning_players": "以前注册，当天打过牌",
    "sales_fen": "已减去当天的退款",
    "cards_spent": "不含预留",
    "tax": "向赢家收的，含桌费",
    "coins_made": "礼包、救济金、发放、机器人输的",
    "coins_destroyed": "税、罚金、扣除、机器人赢的",
}


def chart(days: Sequence[Day], name: str) -> dict[str, Any]:
    figures = [Decimal(figure_of(day, name)) for day in days]
    top, bottom = max([_NOTHING, *figures]), min([_NOTHING, *figures])
    scale, step = 100 / float(top - bottom or 1), 100 / len(days)
    zero = float(top) * scale if top or bottom else 100
    bars = [
        {
            "x": f"{(place + 0.12) * step:.2f}%",
            "y": f"{zero - float(max(figure, _NOTHING)) * scale:.2f}%",
            "height": f"{float(abs(figure)) * scale:.2f}%",
            "date": day.date,
            "figure": f"{figure:,}",
        }
        for place, (day, figure) in enumerate(zip(days, figures, strict=True))
    ]
    return {
        "title": label_of(name),
        "hint": _HINTS[name],
        "bars": bars,
        "width": f"{0.76 * step:.2f}%",
        "zero": f"{zero:.2f}%",
        "top": f"{top:,}",
        "today": bars[-1]["figure"],
    }
