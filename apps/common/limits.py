"""Rate limits, shared by all processes through the database.

A key's window opens at its first use. A count made inside a transaction is undone with it, so count outside
the one that a refusal rolls back.
"""

import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Case, F, Q, QuerySet, Value, When
from django.utils import timezone

from apps.common.models import Tally
from apps.common.refusal import Refusal


class TooMany(Refusal):
    def __init__(self, what: str, seconds: float) -> None:
        self.retry_after = max(1, math.ceil(seconds))
        wait = f"{self.retry_after} 秒" if self.retry_after < 60 else f"{math.ceil(seconds / 60)} 分钟"
        super().__init__("too_many", f"{what}，请 {wait}后再试。", 429)


@dataclass(frozen=True)
class Limit:
    name: str
    times: int | Callable[[], int]
    seconds: float
    what: str = "操作太频繁了"

    def check(self, key: object) -> None:
        """Refuse if the key has used the limit up. Counts nothing."""
        now = timezone.now()
        if tally := self._tally(key).filter(used__gte=self._times(), ends_at__gt=now).first():
            raise TooMany(self.what, (tally.ends_at - now).total_seconds())

    def count(self, key: object) -> None:
        while not self._add(key, Q()):
            pass  # another process made the row first

    def spend(self, key: object) -> None:
        """Count one use or refuse, in one step: of many at once, no more than `times` get through."""
        if self._times() < 1:
            raise TooMany(self.what, self.seconds)
        while not self._add(key, Q(used__lt=self._times()) | Q(ends_at__lte=timezone.now())):
            self.check(key)

    def refund(self, key: object) -> None:
        """Take back one use, for a limit that is meant to count failures only."""
        self._tally(key).filter(used__gt=0).update(used=F("used") - 1)

    def _add(self, key: object, allowed: Q) -> bool:
        now = timezone.now()
        ends_at = now + timedelta(seconds=self.seconds)
        lapsed = Q(ends_at__lte=now)
        tally = self._tally(key).filter(allowed)
        if tally.update(
            used=Case(When(lapsed, then=1), default=F("used") + 1),
            ends_at=Case(When(lapsed, then=Value(ends_at)), default=F("ends_at")),
        ):
            return True
        return Tally.objects.get_or_create({"used": 1, "ends_at": ends_at}, digest=self._digest(key))[1]

    def _times(self) -> int:
        return self.times() if callable(self.times) else self.times

    def _tally(self, key: object) -> QuerySet[Tally]:
        return Tally.objects.filter(digest=self._digest(key))

    def _digest(self, key: object) -> str:
        return hashlib.sha256(f"{self.name}:{key}".encode(errors="replace")).hexdigest()


def prune() -> None:
    Tally.objects.filter(ends_at__lte=timezone.now()).delete()
