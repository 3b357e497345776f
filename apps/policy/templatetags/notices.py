from typing import Any

from django import template
from django.utils import timezone

from apps.policy.current import policy, site_details
from apps.policy.models import Announcement
from apps.policy.terms import awaiting, current_terms

register = template.Library()
register.simple_tag(current_terms)


@register.inclusion_tag("policy/announcements.html")
def announcements() -> dict[str, Any]:
    now = timezone.now()
    showing = Announcement.objects.filter(starts_at__lte=now, ends_at__gt=now)
    return {"maintenance": policy().maintenance, "announcements": showing}


@register.inclusion_tag("policy/new_terms.html", takes_context=True)
def new_terms(context: template.Context) -> dict[str, Any]:
    request, player = context["request"], context["request"].user
    terms = awaiting(player.pk, player.created_at) if player.is_authenticated else None
    return {"terms": terms, "back": request.get_full_path(), "site_name": policy().site_name}


@register.inclusion_tag("policy/footer.html")
def site_footer() -> dict[str, Any]:
    return {"details": site_details()}
