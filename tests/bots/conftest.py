import pytest

from apps.bots import choice


@pytest.fixture
def brief_search(monkeypatch):
    """The same search with little work, for tests of what must hold however long it runs."""
    monkeypatch.setattr(choice, "STRONG_WORK", 1)
