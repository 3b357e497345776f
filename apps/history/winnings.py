"""What players have won or lost at the coin tables in a day."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db.models import Sum

from apps.history.models import Part
from apps.history.totals import BEIJING


def net_coins_on(moment: datetime, player_ids: Collection[int]) -> dict[int, int]:
    """Over the hands that ended on that day in Beijing, with their taxes, fees and penalties."""
    midnight = moment.astimezone(BEIJING).replace(hour=0, minute=0, second=0, microsecond=0)
    parts = Part.objects.filter(
        player__in=player_ids, ended_at__gte=midnight, ended_at__lt=midnight + timedelta(days=1)
    )
    return dict.fromkeys(player_ids, 0) | dict(parts.values_list("player").annotate(Sum("coins")))
