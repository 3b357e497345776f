import inspect
import json

import pytest

from tests.released import names
from tests.released.releases import RELEASES, unpacked


@pytest.fixture(params=RELEASES)
def released(request):
    return json.loads(unpacked(request.param, "names.json"))


def call_as_before(thing, parameters):
    """Binds every argument by position, every one by name, and the required ones alone."""
    bind = inspect.signature(thing).bind
    unnamed = [name for name, kind, _ in parameters if kind == "POSITIONAL_ONLY"]
    either = [name for name, kind, _ in parameters if kind == "POSITIONAL_OR_KEYWORD"]
    named = {name: name for name, kind, _ in parameters if kind == "KEYWORD_ONLY"}
    by_name = bind(*unnamed, **{name: name for name in either}, **named)
    if bind(*unnamed, *either, **named) != by_name:
        raise TypeError("the arguments are in another order")
    bind(*unnamed, **{name: name for name, _, required in parameters if required and name not in unnamed})


def test_every_released_name_imports_and_takes_its_arguments(released):
    broken = {}
    for name, parameters in released["names"].items():
        try:
            thing = names.find(name)
            if parameters is not None:
                call_as_before(thing, parameters)
        except (ImportError, AttributeError, TypeError, ValueError) as error:
            broken[name] = str(error)
    assert broken == {}


def test_every_released_command_takes_its_flags_and_requires_no_other(released):
    today = names.flags()
    commands = {command for command, _, _ in released["flags"]}
    assert {(command, flag) for command, flag, _ in released["flags"]} <= {tuple(row[:2]) for row in today}
    assert [row for row in today if row[0] in commands and row[2] and row not in released["flags"]] == []
