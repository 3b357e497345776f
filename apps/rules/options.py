"""House rules: what a room may choose, in the words that players read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

Value: TypeAlias = bool | int | str
Options: TypeAlias = Mapping[str, Value]


class InvalidOption(ValueError):
    def __init__(self, reason: str, message: str) -> None:
        super().__init__(reason)
        self.message = message


@dataclass(frozen=True)
class Option:
    key: str
    label: str
    choices: tuple[tuple[Value, str], ...]  # each value with its wording; the first is the default
    # What stored options mean by leaving this one out. Unlike the default, it can never change.
    unstated: Value = False
    minor: bool = False  # folded away in forms, and mentioned only where it is not the default

    @property
    def default(self) -> Value:
        return self.choices[0][0]

    def allows(self, value: object) -> bool:
        # In Python 1 == True and 70.0 == 70; in a record they differ.
        return any(type(value) is type(choice) and value == choice for choice, _ in self.choices)

    def wording(self, value: Value) -> str:
        return dict(self.choices)[value]


@dataclass(frozen=True)
class Preset:
    """Options that a region plays together."""

    label: str
    values: Options


def switch(key: str, label: str, off: str, on: str, *, minor: bool = False) -> Option:
    return Option(key, label, ((False, off), (True, on)), minor=minor)


def as_stored(known: Sequence[Option], stored: Options) -> dict[str, Value]:
    """The options of a log, record or row, which may be older than some of those known."""
    return {option.key: stored.get(option.key, option.unstated) for option in known}


def complete(known: Sequence[Option], chosen: Mapping[str, Any]) -> dict[str, Value]:
    """A new choice, checked, with the defaults filled in."""
    by_key = {option.key: option for option in known}
    for key, value in chosen.items():
        if key not in by_key:
            raise InvalidOption(f"unknown option {key!r}", "这个游戏没有所选的玩法")
        if not by_key[key].allows(value):
            raise InvalidOption(f"option {key!r} cannot be {value!r}", f"“{by_key[key].label}”没有这个选项")
    return {option.key: chosen.get(option.key, option.default) for option in known}
