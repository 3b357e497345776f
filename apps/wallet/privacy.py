from django.db.models import F
from django.dispatch import receiver

from apps.accounts.exporting import Files
from apps.accounts.models import Player
from apps.accounts.signals import player_exporting
from apps.wallet.models import Entry


@receiver(player_exporting)
def export_statement(player: Player, **_: object) -> Files:
    about = {name: F(f"transfer__{name}") for name in ("kind", "room_code", "hand_id", "order_no")}
    entries = Entry.objects.filter(player=player).order_by("id")
    lines = entries.values("id", "created_at", "account", "unit", "amount", "balance", **about)
    return {"statement": lines.iterator()}
