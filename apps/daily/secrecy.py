"""A round's cards are secret until midnight, and then until the last deal that began before it has ended."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.dispatch import receiver

from apps.daily.models import Round, Sitting
from apps.daily.rounds import today
from apps.history.seals import seals_sought


def is_over(round: Round) -> bool:
    return not _running().filter(pk=round.pk).exists()


@receiver(seals_sought)
def sealed_rooms(room_ids: Iterable[int], **_: object) -> Iterable[int]:
    return Sitting.objects.filter(pk__in=room_ids, round__in=_running()).values_list("pk", flat=True)


def _running() -> QuerySet[Round]:
    in_play = Exists(Sitting.objects.filter(round=OuterRef("pk"), open=True))
    return Round.objects.filter(Q(day__gte=today()) | in_play)
