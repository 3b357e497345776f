"""A name and an identity number as people type them. They are passed on once, and never kept."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date

from django.utils import timezone

from apps.common.refusal import Refusal

LONGEST_NAME = 32
_WEIGHTS = (7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2)
_CHECK_CHARACTERS = "10X98765432"
_AS_X = str.maketrans(dict.fromkeys("x×✕✖*", "X"))  # a number pad has no letters
_AS_DOT = str.maketrans(dict.fromkeys(".•・･‧∙⋅●。．", "·"))


@dataclass(frozen=True, repr=False)  # no traceback or log line can show it
class Citizen:
    name: str
    number: str


def read(name: str, number: str) -> Citizen:
    """Raises a Refusal that says what is mistyped."""
    citizen = Citizen(plain_name(name), plain_number(number))
    if fault := _fault_in_number(citizen.number):
        raise Refusal("bad_id_number", fault, 400)
    if not (2 <= len(citizen.name) <= LONGEST_NAME and all(map(_fits_a_name, citizen.name))):
        raise bad_name()
    return citizen


def bad_name() -> Refusal:
    return Refusal("bad_name", "请照身份证上的写法填写姓名。", 400)


def plain_name(typed: str) -> str:
    # Not NFKC, which would swap a rare form of a character for the common one.
    return _without_gaps(typed).translate(_AS_DOT)


def plain_number(typed: str) -> str:
    text = _without_gaps(unicodedata.normalize("NFKC", typed)).translate(_AS_X)
    return "".join(character for character in text if unicodedata.category(character) != "Pd")


def is_number(text: str) -> bool:
    return not _fault_in_number(text)


def _without_gaps(typed: str) -> str:
    """Spaces, and the invisible marks that come along when text is pasted."""
    return "".join(each for each in typed if not each.isspace() and unicodedata.category(each) != "Cf")


def _fits_a_name(character: str) -> bool:
    """Rare characters may be unknown to this Python, or be written in the private-use area."""
    return character == "·" or unicodedata.category(character) in ("Lo", "Lm", "Lu", "Ll", "Mn", "Co", "Cn")


def _fault_in_number(number: str) -> str:
    if not number:
        return "请填写身份证号。"
    if not re.fullmatch("[0-9]*X?", number):
        return "身份证号里只有数字，最后一位可以是 X。"
    if len(number) != 18:
        return f"身份证号是 18 位，你填了 {len(number)} 位。"
    if not _is_birthday(number[6:14]):
        return "身份证号第 7 到 14 位是出生日期，请核对这几位。"
    if number[17] != check_character(number[:17]):
        return "身份证号有一位填错了，请对着身份证再核对一遍。"
    return ""


def _is_birthday(digits: str) -> bool:
    try:
        return date(1900, 1, 1) <= date.fromisoformat(digits) <= timezone.localdate()
    except ValueError:
        return False


def check_character(digits: str) -> str:
    weighed = sum(int(digit) * weight for digit, weight in zip(digits, _WEIGHTS, strict=True))
    return _CHECK_CHARACTERS[weighed % 11]
