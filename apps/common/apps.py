import logging

from django.apps import AppConfig
from django.conf import settings
from django.core import checks
from django.db.models.signals import post_migrate


class CommonConfig(AppConfig):
    name = "apps.common"
    verbose_name = "系统"

    def ready(self) -> None:
        from apps.common import append_only, production

        if settings.PRODUCTION:
            logging.captureWarnings(True)  # so that they are JSON lines too
        checks.register(production.check_settings, "production", deploy=True)
        post_migrate.connect(append_only.guard, sender=self)
