"""The words that the operator refuses in nicknames."""

import unicodedata

from apps.policy.current import site_details

_BLANK_LETTERS = "\u115f\u1160"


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
