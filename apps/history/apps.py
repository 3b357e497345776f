from django.apps import AppConfig


class HistoryConfig(AppConfig):
    name = "apps.history"
    verbose_name = "战绩"

    def ready(self) -> None:
        from apps.accounts.signals import merge_proposed, players_merging
        from apps.history import privacy, taxes  # noqa: F401 (they listen to lower apps)
        from apps.history.merging import foresee, move_history

        merge_proposed.connect(foresee)
        players_merging.connect(move_history)
