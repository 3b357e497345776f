from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from apps.common.database import migrate_if_needed


class Command(createsuperuser.Command):
    help = "Create an operator who may do everything in the admin."
    requires_migrations_checks = False

    def handle(self, *args: Any, **options: Any) -> None:
        migrate_if_needed()
        super().handle(*args, **options)
