from typing import Any

from django.core.exceptions import ValidationError
from unfold.forms import AuthenticationForm

from apps.accounts import passwords
from apps.common.addresses import client_address
from apps.common.refusal import Refusal


class LoginForm(AuthenticationForm):  # type: ignore[misc]
    """Under the same limits on guessing as a player's sign-in."""

    def clean(self) -> Any:
        if not self.errors:
            try:
                self.user_cache = passwords.sign_in(**self.cleaned_data, address=client_address(self.request))
            except Refusal as refusal:
                raise ValidationError(refusal.message) from None
            self.confirm_login_allowed(self.user_cache)
        return self.cleaned_data
