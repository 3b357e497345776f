import pytest

from apps.policy import current
from apps.policy.models import Policy


@pytest.fixture(autouse=True)
def _fresh_policy():
    current.forget()


@pytest.fixture
def set_policy(db):
    """Change the operator's settings: `set_policy(clock_play=1)`."""
    return lambda **values: Policy.objects.update_or_create(id=1, defaults=values)[0]
