from django import template

register = template.Library()


@register.filter
def brief(amount: int) -> str:
    """An amount that fits a pill: 8,450 or 12.3万. Never more than the player has."""
    if amount < 100_000:
        return f"{amount:,}".replace("-", "−")
    size, unit = (10**4, "万") if amount < 10**8 else (10**8, "亿")
    return f"{amount * 10 // size / 10:g}{unit}"


@register.filter
def duration(seconds: int) -> str:
    return f"{seconds} 秒" if seconds % 60 else f"{seconds // 60} 分钟"
