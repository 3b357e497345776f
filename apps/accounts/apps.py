from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "apps.accounts"
    verbose_name = "账号"

    def ready(self) -> None:
        from apps.accounts import sign_ins  # noqa: F401 (it listens for logins)
