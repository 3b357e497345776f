"""The ledger holds a hand's taxes or fees as one sum. Each player's share of it is in the history."""

from django.dispatch import receiver

from apps.history.models import Part
from apps.wallet.statement import fees_wanted, taxes_wanted


@receiver(taxes_wanted)
def taxes_paid(player_id: int, hand_ids: list[str], **_: object) -> dict[str, int]:
    return _paid("tax", player_id, hand_ids)


@receiver(fees_wanted)
def fees_paid(player_id: int, hand_ids: list[str], **_: object) -> dict[str, int]:
    return _paid("fee", player_id, hand_ids)


def _paid(charge: str, player_id: int, hand_ids: list[str]) -> dict[str, int]:
    parts = Part.objects.filter(hand_id__in=hand_ids).values_list("player_id", "hand_id", charge)
    # Chosen here, so that the query goes by the hands and never through a long past.
    return {hand_id: amount for payer, hand_id, amount in parts if payer == player_id and amount}
