from typing import Any

from django import template

from apps.accounts.models import Player
from apps.reports.filing import news_for
from apps.reports.models import Report

register = template.Library()

_SHOWN = 3  # the rest come once these are read


@register.inclusion_tag("reports/news.html")
def report_news(player: Player) -> dict[str, Any]:
    return {"reports": news_for(player.pk)[:_SHOWN]}


@register.simple_tag
def waiting_reports(operator: Player) -> int:
    return Report.objects.shown_to(operator).waiting().count()
