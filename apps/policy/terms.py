"""The user agreement and privacy notice, and who accepted which version."""

from apps.policy.models import Acceptance, Terms


def current_terms() -> Terms:
    return Terms.objects.latest("id")


def accept(player_id: int, terms: Terms) -> None:
    """Only a player's first acceptance is kept."""
    Acceptance.objects.get_or_create(player_id=player_id, defaults={"terms": terms})
