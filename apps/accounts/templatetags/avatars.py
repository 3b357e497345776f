from django import template
from django.templatetags.static import static
from django.utils.html import format_html

from apps.accounts import nicknames
from apps.accounts.models import Player

register = template.Library()

_HUES = 6


@register.simple_tag
def avatar(player: Player) -> str:
    """A player's picture, or the first sign of their nickname. static/js/common/avatar.js draws the same."""
    face = "".join(nicknames.signs(player.nickname)[:1])
    return format_html(
        '<span class="avatar" data-hue="{}" aria-hidden="true">{}{}</span>',
        player.pk % _HUES,
        face,
        _picture(player.avatar_url),
    )


def _picture(address: str) -> str:
    """It lies over the face. Our policy allows no `onerror`, so a module, run once a page, stands in."""
    if not address:
        return ""
    return format_html(
        '<img class="avatar-picture" src="{}" alt="" referrerpolicy="no-referrer">'
        '<script type="module" src="{}"></script>',
        address,
        static("js/common/pictures.js"),
    )
