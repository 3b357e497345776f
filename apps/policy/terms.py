"""The user agreement and privacy notice, and who accepted which version."""

from datetime import datetime

from django.db.models import Exists, OuterRef, Q

from apps.policy.models import Acceptance, Terms


def current_terms() -> Terms:
    return Terms.objects.latest("id")


def accept(player_id: int, terms: Terms) -> None:
    """Each version that a player accepts is kept, with the time at which they first did."""
    Acceptance.objects.get_or_create(player_id=player_id, terms=terms)


def awaiting(player_id: int, joined_at: datetime) -> Terms | None:
    """The version in force, if it is new to this player.

    One whom a program signed up without naming a version is asked from the next version on.
    """
    theirs = Acceptance.objects.filter(player_id=player_id)
    new = Q(~Exists(theirs.filter(terms=OuterRef("pk")))) & (Q(Exists(theirs)) | Q(created_at__gt=joined_at))
    return Terms.objects.filter(new, pk=Terms.objects.order_by("-id").values("pk")[:1]).first()
