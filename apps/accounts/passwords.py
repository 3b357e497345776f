"""A user name and password: a guest's way to keep their account beyond one browser."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Value
from django.db.models.functions import Lower

from apps.accounts import bans, merging, sign_ins
from apps.accounts.models import Player
from apps.common.limits import Limit
from apps.common.refusal import Refusal
from apps.common.trail import record_change

MAX_PASSWORD_LENGTH = 128

# The tight limit is on the pair, so that a stranger cannot lock an account nor one person a tea house.
_WRONG = "密码输错的次数太多了"
WRONG_FOR_NAME_AT_ADDRESS = Limit("password:pair", 10, 900, _WRONG)
WRONG_AT_ADDRESS = Limit("password:address", 100, 900, _WRONG)
WRONG_FOR_NAME = Limit("password:name", 100, 3600, _WRONG)
CHANGES = Limit("password:changes", 20, 3600)

_USERNAME = re.compile(r"[a-z0-9_.@+\-\u4e00-\u9fff]{2,32}")


def sign_in(username: str, password: str, address: str) -> Player:
    username = _normal(username)
    with _attempt(username, address):
        player = _named(username)
        if player is None:
            make_password("")  # take as long as for a name that exists
        if player is None or not _matches(player, password) or not (player.is_active or player.banned_at):
            raise Refusal("wrong_password", "用户名或密码不对。", 400)
    bans.refuse_if_banned(player)
    return player


def add(player: Player, username: str, password: str) -> None:
    username = _normal(username)
    if not _USERNAME.fullmatch(username):
        raise Refusal("bad_username", "用户名要 2 到 32 个字，可以用汉字、字母、数字，也可以用手机号。", 400)
    _validate(password)
    CHANGES.spend(player.pk)
    hashed = make_password(password)
    try:
        with transaction.atomic():
            merging.hold_active(player.pk)
            added = Player.objects.filter(pk=player.pk, username=None).update(
                username=username, password=hashed
            )
    except IntegrityError:
        raise Refusal("username_taken", "这个用户名已经有人用了，请换一个。") from None
    if not added:
        raise Refusal("has_password", "你已经设置过用户名和密码了。")
    player.username, player.password = username, hashed


def confirm(player: Player, password: str, address: str) -> None:
    with _attempt(_normal(player.username or str(player)), address):
        if not _matches(player, password):
            raise Refusal("wrong_password", "原来的密码不对。", 400)


def change(player: Player, old: str, new: str, address: str, keep: Collection[str] = ()) -> None:
    """Also ends the player's sign-ins, but for the credentials in `keep`."""
    _validate(new)
    confirm(player, old, address)
    CHANGES.spend(player.pk)
    player.set_password(new)
    with transaction.atomic():
        merging.hold_active(player.pk)
        player.save(update_fields=["password"])
        sign_ins.end_all(player, keep)
        if player.is_staff:
            record_change(player, "修改自己的密码", player, None, None)


@contextmanager
def _attempt(username: str, address: str) -> Iterator[None]:
    """Counts first and refunds a success, so that guesses sent at once cannot outrun the limits."""
    limits = [
        (WRONG_FOR_NAME_AT_ADDRESS, (username, address)),
        (WRONG_AT_ADDRESS, address),
        (WRONG_FOR_NAME, username),
    ]
    for limit, key in limits:
        limit.spend(key)
    yield
    for limit, key in limits:
        limit.refund(key)


def _normal(username: str) -> str:
    """Phones capitalise, add a space and type full-width letters unasked."""
    return unicodedata.normalize("NFKC", username).strip().lower()


def _named(username: str) -> Player | None:
    if not username.isprintable():
        return None
    return Player.objects.alias(name=Lower("username")).filter(name=Value(username)).first()


def _matches(player: Player, password: str) -> bool:
    return _is_typable(password) and player.check_password(password)


def _is_typable(password: str) -> bool:
    return not any(unicodedata.category(char) in ("Cc", "Cs") for char in password)


def _validate(password: str) -> None:
    if len(password) > MAX_PASSWORD_LENGTH or not _is_typable(password):
        raise Refusal("bad_password", f"密码最多 {MAX_PASSWORD_LENGTH} 位，不能有不能显示的字符。", 400)
    try:
        validate_password(password)
    except ValidationError as error:
        too_short = error.error_list[0].code == "password_too_short"
        message = "密码至少要 8 位。" if too_short else "这个密码太常见，容易被猜到，请换一个。"
        raise Refusal("bad_password", message, 400) from None
