from django import template
from django.utils.html import format_html

from apps.accounts import nicknames
from apps.accounts.models import Player

register = template.Library()

_HUES = 6


@register.simple_tag
def avatar(player: Player) -> str:
    """A player's picture, or the first sign of their nickname. static/js/common/avatar.js draws the same."""
    face = "".join(nicknames.signs(player.nickname)[:1])
    if player.avatar_url:
        face = format_html('<img src="{}" alt="" referrerpolicy="no-referrer">', player.avatar_url)
    return format_html(
        '<span class="avatar" data-hue="{}" aria-hidden="true">{}</span>', player.pk % _HUES, face
    )
