"""When accounts merge, of two results on a board the earlier stands: the later had seen the cards."""

from django.dispatch import receiver

from apps.accounts.merging import Outlook
from apps.accounts.models import Player
from apps.accounts.signals import merge_proposed, players_merging
from apps.daily.models import Entry, Result, Sitting
from apps.daily.recording import add_to_tallies, held_entry, restate


@receiver(merge_proposed)
def foresee(source: Player, target: Player, **_: object) -> Outlook:
    theirs = Result.objects.filter(entry__player=source)
    twice = theirs.filter(board__in=Result.objects.filter(entry__player=target).values("board")).count()
    return Outlook(
        kept=(f"每日复式 {deals} 副",) if (deals := theirs.count()) else (),
        lost=(f"两个账号都打过的 {twice} 副每日复式，后打的成绩",) if twice else (),
    )


@receiver(players_merging)
def move_entries(source: Player, target: Player, **_: object) -> None:
    dropped: list[Result] = []
    for theirs in Entry.objects.filter(player=source).order_by("round"):
        entry = held_entry(theirs.round_id, target.pk)
        both = list(Result.objects.filter(entry__in=[theirs, entry]).order_by("ended_at", "id"))
        earliest = {result.board_id: result for result in reversed(both)}
        later = [result for result in both if result != earliest[result.board_id]]
        Result.objects.filter(pk__in=[result.pk for result in later]).delete()
        theirs.results.update(entry=entry)
        theirs.delete()
        restate(entry)
        dropped += later
    add_to_tallies([(result.board_id, result.score) for result in dropped], -1)
    Sitting.objects.filter(player=source).update(player=target)
