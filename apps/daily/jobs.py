from apps.common.jobs import job
from apps.daily import rounds
from apps.daily.ladders import recount_ladder  # noqa: F401 (declared beside the ranking that queues it)
from apps.daily.models import Round


@job("reviews", expires=60)
def prepare_round(round_id: int) -> None:
    rounds.prepare(Round.objects.get(pk=round_id))


@job("slow", every=30)
def prepare_coming_rounds() -> None:
    for round in rounds.unprepared()[:1]:  # one at a time: players' reviews wait in the same queue
        prepare_round.later(round.pk)
