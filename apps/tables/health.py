from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from apps.tables import sweep


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        return JsonResponse({"status": "ok", "sweep_age_ms": sweep.age_ms()})
    except (OperationalError, InterfaceError):
        return JsonResponse({"status": "no_database"}, status=503)
