from datetime import timedelta

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from apps.accounts.models import Player
from apps.accounts.sign_ins import OPERATOR_SESSION_SECONDS

_SEEN_TO_WITHIN = timedelta(minutes=10)


class StaySignedInMiddleware(MiddlewareMixin):
    """Renews a player's cookies on the first page of each day, so that a sign-in lasts while it is used."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        is_page = response.status_code == 200 and response.get("Content-Type", "").startswith("text/html")
        if is_page and SESSION_KEY in request.session:
            today = timezone.localdate().isoformat()
            if request.session.get("renewed") != today or settings.CSRF_COOKIE_NAME not in request.COOKIES:
                request.session["renewed"] = today
                request.session.set_expiry(OPERATOR_SESSION_SECONDS if request.user.is_staff else None)
                get_token(request)
            if isinstance(request.user, Player):
                _note_visit(request.user)
        return response


def _note_visit(player: Player) -> None:
    now = timezone.now()
    if now - (player.seen_at or player.created_at) > _SEEN_TO_WITHIN:
        Player.objects.filter(pk=player.pk).update(seen_at=now)
