"""The words that the operator refuses in nicknames, and in whatever else one player writes for others."""

import re
import unicodedata

from apps.common.refusal import Refusal
from apps.policy.current import site_details

_BLANK_LETTERS = "\u115f\u1160"
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def fit_to_show(text: str, what: str) -> str:
    """The text on one line, without what could disturb its surroundings. `what` names it in a Refusal."""
    line = _UNPRINTABLE.sub("", " ".join(text.split())).strip()
    if has_refused_word(line):
        raise Refusal("refused_word", f"{what}里有不能使用的词，请换个说法。", 400)
    return line


def has_refused_word(text: str) -> bool:
    letters = letters_of(text)
    for word in map(str.strip, site_details().refused_words.splitlines()):
        wanted = letters_of(word)
        if word and (wanted in letters if wanted else word in text):  # an emoji has no letters
            return True
    return False


def letters_of(text: str) -> str:
    """What is left without case, width, accents, and the spaces and signs that can pad a word."""
    plain = unicodedata.normalize("NFKD", text).casefold()
    return "".join(char for char in plain if char.isalnum() and char not in _BLANK_LETTERS)
