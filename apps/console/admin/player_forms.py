from uuid import uuid4

from django import forms
from unfold import widgets

from apps.common.admin import ReasonForm
from apps.wallet.models import Unit

MOST_AT_ONCE = 10_000_000


class AdjustmentForm(ReasonForm):
    # Drawn when the form is shown and used as the transfer's key, so sending it twice moves nothing more.
    key = forms.UUIDField(initial=uuid4, widget=forms.HiddenInput)
    direction = forms.TypedChoiceField(
        label="操作",
        choices=[(1, "发放"), (-1, "扣除")],
        coerce=int,
        initial=1,
        widget=widgets.UnfoldAdminRadioSelectWidget,
    )
    unit = forms.TypedChoiceField(
        label="种类",
        choices=[(unit.value, unit.label) for unit in (Unit.CARDS, Unit.COINS)],
        coerce=Unit,
        initial=Unit.CARDS.value,
        widget=widgets.UnfoldAdminRadioSelectWidget,
    )
    amount = forms.IntegerField(
        label="数量", min_value=1, max_value=MOST_AT_ONCE, widget=widgets.UnfoldAdminIntegerFieldWidget
    )

    field_order = ["direction", "unit", "amount", "reason"]
