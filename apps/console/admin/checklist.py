from dataclasses import replace
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import resolve

from apps.common.admin import ReadOnlyAdmin
from apps.console import checklist
from apps.console.models import Checklist


@admin.register(Checklist)
class ChecklistAdmin(ReadOnlyAdmin):
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        findings = [(title, _for_operator(request, it)) for title, it in checklist.findings().items()]
        findings.sort(key=lambda line: line[1].ready)
        left = sum(not finding.ready for _, finding in findings)
        context = {"title": "开业清单", "opts": self.opts, "findings": findings, "left": left}
        return TemplateResponse(
            request, "console/checklist.html", self.admin_site.each_context(request) | context
        )


def _for_operator(request: HttpRequest, finding: checklist.Finding) -> checklist.Finding:
    """Without its link, if this operator could do nothing there."""
    if not finding.page:
        return finding
    pages = resolve(finding.page).func.model_admin  # type: ignore[attr-defined]
    may_mend = pages.has_change_permission(request) or pages.has_add_permission(request)
    return finding if may_mend else replace(finding, page="")
