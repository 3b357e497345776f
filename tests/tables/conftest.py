import pytest


@pytest.fixture
def four(make_player):
    return [make_player(nickname) for nickname in ("老张", "王姐", "小李", "赵叔")]
