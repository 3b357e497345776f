from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from unfold.decorators import display
from unfold.widgets import UnfoldAdminFileFieldWidget

from apps.accounts.access import player_of
from apps.common.admin import ReadOnlyAdmin, record_change
from apps.payments.bills import keeping
from apps.payments.bills.reading import LARGEST_BILL, Bill, UnreadableBill, read_bill
from apps.payments.models import Reconciliation
from apps.payments.money import yuan


class UploadForm(forms.Form):
    bill = forms.FileField(label="交易账单", widget=UnfoldAdminFileFieldWidget)

    def clean_bill(self) -> Bill:
        try:
            return read_bill(self.cleaned_data["bill"].read(LARGEST_BILL + 1))
        except UnreadableBill as error:
            raise forms.ValidationError(str(error)) from None


@admin.register(Reconciliation)
class ReconciliationAdmin(ReadOnlyAdmin):
    list_display = ["title", "result", "rows", "paid", "refunded", "created_at"]
    ordering = ["-id"]
    fields = [("title", "created_at"), ("rows", "mismatch_count"), ("paid", "refunded")]
    change_form_outer_after_template = "payments/admin/mismatches.html"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return player_of(request).has_perm("payments.add_reconciliation")

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        """Not Django's own, which would hold a transaction, and so SQLite, while the bill is read."""
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = UploadForm(request.POST or None, request.FILES or None)
        if not form.is_valid():
            hint = "请选择微信支付的交易账单（全部订单）。用表格软件打开后另存的 CSV 文件也可以。"
            return self.ask(request, None, "上传账单对账", hint, form)
        kept = keeping.keep(form.cleaned_data["bill"], f"上传的 {request.FILES['bill']}")
        record_change(request.user, "上传账单", kept, None, {"mismatch_count": kept.mismatch_count})
        return redirect("admin:payments_reconciliation_change", kept.pk)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], **kwargs: Any) -> Any:
        rows = [
            [
                each["out_trade_no"],
                each["message"],
                *(_amount(each[side]) for side in ("bill_fen", "our_fen")),
            ]
            for each in kwargs["obj"].mismatches
        ]
        table = {"headers": ["商户订单号", "问题", "微信账单", "本站"], "rows": rows}
        return super().render_change_form(request, context | {"table": table}, **kwargs)

    @display(description="结果", label={True: "danger", False: "success"})  # type: ignore[untyped-decorator]
    def result(self, kept: Reconciliation) -> tuple[bool, str]:
        return (True, f"{kept.mismatch_count} 处不符") if kept.mismatch_count else (False, "全部相符")

    @admin.display(description="收款")
    def paid(self, kept: Reconciliation) -> str:
        return yuan(kept.paid_fen)

    @admin.display(description="退款")
    def refunded(self, kept: Reconciliation) -> str:
        return yuan(kept.refunded_fen)


def _amount(fen: int | None) -> str:
    return "—" if fen is None else yuan(fen)
