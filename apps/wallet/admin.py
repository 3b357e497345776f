from django.contrib import admin
from django.http import HttpRequest

from apps.common.admin import AuditedAdmin
from apps.wallet.models import Level


@admin.register(Level)
class LevelAdmin(AuditedAdmin):
    list_display = ["name", "threshold", "details"]
    list_editable = ["name", "threshold"]
    list_display_links = ["details"]
    sortable_by = ()
    actions = None

    @admin.display(description="")
    def details(self, level: Level) -> str:
        return "详情"

    def has_delete_permission(self, request: HttpRequest, obj: Level | None = None) -> bool:
        is_lowest = obj is not None and obj.threshold == 0
        return not is_lowest and super().has_delete_permission(request, obj)
