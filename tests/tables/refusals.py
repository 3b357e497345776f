from contextlib import contextmanager

import pytest

from apps.common.refusal import Refusal


@contextmanager
def refused(code):
    with pytest.raises(Refusal) as caught:
        yield
    assert caught.value.code == code
