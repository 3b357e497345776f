from typing import Any

from django import template
from django.conf import settings

from apps.accounts.models import WeChatUser
from apps.accounts.wechat.browser import can_sign_in

register = template.Library()


@register.simple_tag(takes_context=True)
def wechat_sign_in(context: template.Context) -> dict[str, Any]:
    request = context["request"]
    configured = settings.WECHAT.signs_in
    return {
        "configured": configured,
        "brings_gifts": configured and not settings.NPPA.on,  # else a real name does
        "here": can_sign_in(request),
        "linked": configured and WeChatUser.objects.filter(player=request.user.pk).exists(),
    }
