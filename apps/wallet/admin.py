from django.contrib import admin
from django.http import HttpRequest

from apps.common.admin import AuditedAdmin
from apps.wallet.models import Level


@admin.register(Level)
class LevelAdmin(AuditedAdmin):
    list_display = ["name", "threshold"]
    list_editable = ["threshold"]
    actions = None

    def has_delete_permission(self, request: HttpRequest, obj: Level | None = None) -> bool:
        is_lowest = obj is not None and obj.threshold == 0
        return not is_lowest and super().has_delete_permission(request, obj)
