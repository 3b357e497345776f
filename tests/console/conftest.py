import pytest
from django.contrib.auth.models import Permission

from apps.accounts.models import Player
from tests.console.desk import Desk


@pytest.fixture
def boss(db):
    return Desk(Player.objects.create_superuser("boss", "a long password"))


@pytest.fixture
def clerk(db):
    """An operator with only these permissions: `clerk("view_player")`. With none named, all of them."""

    def hire(*codenames):
        operator = Player.objects.create(username="clerk", nickname="客服", is_staff=True)
        permissions = Permission.objects.all()
        operator.user_permissions.set(
            permissions.filter(codename__in=codenames) if codenames else permissions
        )
        return Desk(operator)

    return hire
