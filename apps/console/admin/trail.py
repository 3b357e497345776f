import re
from datetime import datetime
from typing import Any

from django.apps import apps
from django.contrib import admin
from django.db.models import CharField, Field, TextField
from django.utils.html import format_html_join

from apps.common.admin import ReadOnlyAdmin
from apps.common.models import Change
from apps.console.admin.cells import moment

_STORED_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)")


@admin.register(Change)
class ChangeAdmin(ReadOnlyAdmin):
    list_display = fields = ["time", "who", "action", "target", "what_changed", "reason"]
    list_filter = ["action", "created_at"]
    list_select_related = ["operator"]
    ordering = ["-id"]
    search_fields = ["target_name", "reason", "operator__username"]
    search_help_text = "对象、原因或操作人"

    @admin.display(description="时间")
    def time(self, change: Change) -> str:
        return moment(change.created_at)

    @admin.display(description="操作人")
    def who(self, change: Change) -> str:
        return (change.operator.username or str(change.operator)) if change.operator else "命令行"

    @admin.display(description="对象")
    def target(self, change: Change) -> str:
        kind = apps.get_model(change.target_model)._meta.verbose_name
        return change.target_name if kind == change.target_name else f"{kind}：{change.target_name}"

    @admin.display(description="之前 → 之后")
    def what_changed(self, change: Change) -> str:
        fields = {field.name: field for field in apps.get_model(change.target_model)._meta.get_fields()}
        lines = []
        for key in change.before | change.after:
            field = fields.get(key)
            sides = [_wording(side[key], field) for side in (change.before, change.after) if key in side]
            lines.append((getattr(field, "verbose_name", key), " → ".join(sides)))
        return format_html_join("", "<div>{}：{}</div>", lines)


def _wording(value: Any, field: object = None) -> str:
    if value in (None, "", [], {}):
        return "（空）"
    if isinstance(value, bool):
        return "是" if value else "否"
    if isinstance(value, list):
        return "、".join(map(_wording, value))
    if (
        isinstance(value, str)
        and _STORED_TIME.fullmatch(value)
        and not isinstance(field, CharField | TextField)
    ):
        return moment(datetime.fromisoformat(value))
    return str(dict(field.flatchoices).get(value, value) if isinstance(field, Field) else value)
