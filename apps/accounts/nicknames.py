"""A nickname is any text that can be seen and cannot disturb the text around it. It need not be unique."""

import re
import unicodedata

from apps.common.refusal import Refusal
from apps.policy.words import letters_of

MAX_WIDTH = 32  # as in WeChat: a Chinese character or an emoji counts 2, a letter 1
MAX_CODE_POINTS = 64
_MAX_MARKS = 4  # more than any script needs on one letter; a pile of them spills over other lines

_BIDI_CONTROLS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"
_FLAG = re.compile("[\U0001f1e6-\U0001f1ff]{2}")
_EMOJI_PART = re.compile("[\u200d\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")
_RESERVED = re.compile("^机器人|机器人阿|^已注销|已注销玩家")  # how bots and closed accounts are shown
_LOOK_ALIKES = str.maketrans("機噐入亻註銷己巳", "机器人人注销已已")


def clean(text: str) -> str:
    """The nickname as it is stored, or a Refusal that says what is wrong with it."""
    if any(map(_is_forbidden, text.strip(" "))):
        raise _refusal("昵称里有不能显示的字符，请换一个。")
    nickname = " ".join(text.split())
    if not any(map(_is_visible, nickname)):
        raise _refusal("请输入昵称。")
    if len(nickname) > MAX_CODE_POINTS or sum(map(_width, signs(nickname))) > MAX_WIDTH:
        raise _refusal(f"昵称太长了，最多 {MAX_WIDTH // 2} 个汉字或 {MAX_WIDTH} 个字母。")
    if any(sum(map(_is_mark, sign)) > _MAX_MARKS for sign in signs(nickname)):
        raise _refusal("昵称里叠加的符号太多了，请换一个。")
    return nickname


def is_reserved(nickname: str) -> bool:
    """Whether it would pass for a bot's or a closed account's, however it is padded or spelt."""
    return bool(_RESERVED.search(letters_of(nickname).translate(_LOOK_ALIKES)))


def signs(text: str) -> list[str]:
    """The text split as a reader sees it: a flag, a family emoji or an accented letter is one sign."""
    found: list[str] = []
    for char in text:
        if found and (
            _is_mark(char)
            or _EMOJI_PART.match(char)
            or found[-1][-1] == "\u200d"
            or _FLAG.fullmatch(found[-1] + char)
        ):
            found[-1] += char
        else:
            found.append(char)
    return found


def _is_forbidden(char: str) -> bool:
    return unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") or bool(_BIDI_CONTROLS.match(char))


def _is_visible(char: str) -> bool:
    return (
        unicodedata.category(char) not in ("Zs", "Cf") and not _is_mark(char) and char not in _BLANK_LETTERS
    )


def _is_mark(char: str) -> bool:
    return unicodedata.category(char).startswith("M")


def _width(sign: str) -> int:
    return 2 if unicodedata.east_asian_width(sign[0]) in "WF" or _FLAG.match(sign) else 1


def _refusal(message: str) -> Refusal:
    return Refusal("bad_nickname", message, 400)
