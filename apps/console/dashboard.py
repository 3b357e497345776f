"""The admin's first page. `UNFOLD` in the settings names it."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest

from apps.accounts.access import player_of
from apps.console import days
from apps.console.charts import chart
from apps.policy.current import policy, site_details

_PERIODS = {"7": 7, "30": 30, "90": 90}


def context(request: HttpRequest, page: dict[str, Any]) -> dict[str, Any]:
    page |= {"policy": policy(), "no_contact": not site_details().contact}
    if not (names := days.figures_for(player_of(request))):
        return page
    period = _PERIODS.get(request.GET.get("days", ""), 30)
    shown, load = days.latest(period), days.load_now()
    today = shown[-1]
    today.peak_online = max(today.peak_online, load.online)
    today.peak_tables = max(today.peak_tables, load.tables)
    return page | {
        "load": load,
        "periods": _PERIODS.values(),
        "period": period,
        "charts": [chart(shown, name) for name in names],
        "counts_simulated": "sales_fen" in names and not settings.PRODUCTION,
        "daily": {
            "headers": ["日期", *map(days.label_of, names)],
            "rows": [
                [str(day), *(f"{days.figure_of(day, name):,}" for name in names)] for day in shown[::-1]
            ],
        },
    }
