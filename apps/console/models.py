from apps.accounts.models import Player


class Operator(Player):
    """The accounts that may enter the admin, on a page of their own."""

    class Meta:
        proxy = True
        verbose_name = verbose_name_plural = "运营账号"
        default_permissions = []  # only a superuser manages them
