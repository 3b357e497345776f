import pytest

from tests.console.conftest import boss, clerk  # noqa: F401 (fixtures)
from tests.security.belongings import Belongings


@pytest.fixture
def owned(official_account, make_player):
    return Belongings(official_account, make_player)
