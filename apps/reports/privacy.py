"""Reports when an account is downloaded, merged or closed."""

from django.dispatch import receiver

from apps.accounts import closing
from apps.accounts.exporting import Files
from apps.accounts.models import Player
from apps.accounts.signals import player_closing, player_exporting, players_merging
from apps.reports.filing import made_by
from apps.reports.models import Report


@receiver(player_exporting)
def export_reports(player: Player, **_: object) -> Files:
    """Those that they made, and never those about them."""
    return {"reports": made_by(player.pk).values("created_at", "nickname", "reason", "note", "verdict")}


@receiver(players_merging)
def follow_merge(source: Player, target: Player, **_: object) -> None:
    """A record is not washed off by merging."""
    Report.objects.filter(reporter=source).update(reporter=target)
    Report.objects.filter(player=source).update(player=target)


@receiver(player_closing)
def forget_name(player: Player, **_: object) -> None:
    Report.objects.filter(player=player).update(nickname=closing.NICKNAME)
    Report.objects.filter(reporter=player).update(note="")
