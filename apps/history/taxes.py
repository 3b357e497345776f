"""The ledger holds a hand's tax as one sum. Each winner's share of it is in the history."""

from django.dispatch import receiver

from apps.history.models import Part
from apps.wallet.statement import taxes_wanted


@receiver(taxes_wanted)
def taxes_paid(player_id: int, hand_ids: list[str], **_: object) -> dict[str, int]:
    parts = Part.objects.filter(hand_id__in=hand_ids, tax__gt=0).values_list("player_id", "hand_id", "tax")
    # Chosen here, so that the query goes by the hands and never through a long past.
    return {hand_id: tax for payer, hand_id, tax in parts if payer == player_id}
