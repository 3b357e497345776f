from django import template

from apps.payments.models import Anomaly, Reconciliation

register = template.Library()


@register.simple_tag
def unresolved_anomalies() -> int:
    return Anomaly.objects.filter(resolved=False).count()


@register.simple_tag
def unresolved_mismatches() -> int:
    return Reconciliation.unresolved_mismatches()
