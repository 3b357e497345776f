from django import template

from apps.payments import money

register = template.Library()


@register.filter
def yuan(fen: int) -> str:
    """As on a price tag: ¥6 and ¥9.90."""
    return money.yuan(fen).removesuffix(".00")
