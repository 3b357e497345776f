from django.apps import AppConfig

from apps.accounts.signals import players_merging


class TablesConfig(AppConfig):
    name = "apps.tables"
    verbose_name = "牌桌"

    def ready(self) -> None:
        from apps.tables import privacy  # noqa: F401 (it listens to accounts)
        from apps.tables.merging import follow_merge

        players_merging.connect(follow_merge)
