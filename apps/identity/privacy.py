"""Identities when an account is downloaded, merged or closed."""

from django.dispatch import receiver

from apps.accounts.exporting import Files
from apps.accounts.merging import Outlook
from apps.accounts.models import Player
from apps.accounts.signals import merge_proposed, player_closing, player_exporting, players_merging
from apps.identity import gates, standing
from apps.identity.models import Identity

_WEIGHT = {Identity.Outcome.PENDING.value: 1, Identity.Outcome.PASSED.value: 2}


@receiver(player_exporting)
def export_identity(player: Player, **_: object) -> Files:
    mine = Identity.objects.filter(pk=player.pk)
    lines = [{"identity": standing.of(identity), "at": identity.at, "pi": identity.pi} for identity in mine]
    return {"identity": lines} if lines else {}


@receiver(merge_proposed)
def foresee(source: Player, target: Player, **_: object) -> Outlook | None:
    return Outlook(kept=("实名认证",)) if _to_take_along(source, target) else None


@receiver(players_merging)
def follow_merge(source: Player, target: Player, **_: object) -> None:
    if identity := _to_take_along(source, target):
        identity.player = target
        identity.save()
        gates.follow_standing(target)
    forget(source)


@receiver(player_closing)
def forget(player: Player, **_: object) -> None:
    """Only a digest stays, by which the person is not welcomed twice."""
    mine = Identity.objects.filter(pk=player.pk)
    mine.filter(person="").delete()
    mine.update(pi="", attempt="", due_at=None)


def _to_take_along(source: Player, target: Player) -> Identity | None:
    """The guest's, if it has got further than the account's own."""
    found = standing.identities().in_bulk([source.pk, target.pk])
    theirs, own = (_WEIGHT.get(found[pk].outcome, 0) if pk in found else 0 for pk in (source.pk, target.pk))
    return found[source.pk] if theirs > own else None
