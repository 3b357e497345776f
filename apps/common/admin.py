"""The bases of every admin page: one that records each change, and one that allows none."""

from typing import Any

from django import forms
from django.contrib.admin.utils import unquote
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from unfold import widgets
from unfold.admin import ModelAdmin

from apps.common.trail import SECRET_FIELDS, differences, model_label, record_change, values_of

__all__ = ["AuditedAdmin", "ReadOnlyAdmin", "ReasonForm", "record_change"]


class ReasonForm(forms.Form):
    reason = forms.CharField(
        label="原因",
        max_length=200,
        widget=widgets.UnfoldAdminTextInputWidget,
        help_text="会写进操作记录，玩家看不到。",
        error_messages={"required": "请写明原因。"},
    )


class AuditedAdmin(ModelAdmin):  # type: ignore[misc]
    """Adds, changes and deletions go to the audit trail. A custom action calls `record_change` itself."""

    list_per_page = 50

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # Django filters a list by any of its fields, which would spell out a hash letter by letter.
        return SECRET_FIELDS.isdisjoint(lookup.split("__")) and super().lookup_allowed(lookup, value, request)

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        """Django's own history has no before and after."""
        target = {"target_model": model_label(self.model), "target_id": unquote(object_id)}
        return redirect(reverse("admin:common_change_changelist", query=target))

    def recorded_values(self, row: Any) -> dict[str, Any]:
        return values_of(row)

    def save_model(self, request: HttpRequest, obj: Model, form: Any, change: bool) -> None:
        stored = self.model._base_manager.select_for_update(no_key=True).get(pk=obj.pk) if change else None
        form.values_before = self.recorded_values(stored) if stored else None
        super().save_model(request, obj, form, change)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        saved = self.model._base_manager.get(pk=form.instance.pk)
        if not change:
            record_change(request.user, "新增", saved, None, self.recorded_values(saved))
            return
        before, after = differences(form.values_before, self.recorded_values(saved))
        if after:
            record_change(request.user, "修改", saved, before, after)

    @transaction.atomic
    def delete_model(self, request: HttpRequest, obj: Model) -> None:
        record_change(request.user, "删除", obj, self.recorded_values(obj), None)
        super().delete_model(request, obj)

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        for row in queryset:
            self.delete_model(request, row)

    def object_or_404(self, request: HttpRequest, object_id: str) -> Any:
        if (found := self.get_object(request, object_id)) is None:
            raise Http404
        return found

    def ask(
        self, request: HttpRequest, about: Model | None, title: str, hint: str, form: forms.Form | None = None
    ) -> HttpResponse:
        """The page on which an operator confirms a custom action."""
        context = {"opts": self.opts, "original": about, "title": title, "hint": hint, "form": form}
        return TemplateResponse(request, "admin/ask.html", self.admin_site.each_context(request) | context)


class ReadOnlyAdmin(AuditedAdmin):
    """Not even a superuser may add, change or delete."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False
