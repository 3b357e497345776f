"""How much a player may ask of this server. It is the player's, so another socket brings no more."""

import time


class Allowance:
    """A token bucket."""

    def __init__(self, burst: int, per_second: int) -> None:
        self._burst, self._per_second = burst, per_second
        self._left, self._at = float(burst), time.monotonic()

    def has_any(self, now: float) -> bool:
        if now > self._at:
            self._left = min(self._burst, self._left + (now - self._at) * self._per_second)
            self._at = now
        return self._left >= 1

    def take(self, now: float) -> bool:
        if allowed := self.has_any(now):
            self._left -= 1
        return allowed

    def owe(self) -> None:
        """Count what cannot be refused."""
        self._left -= 1

    def is_full(self, now: float) -> bool:
        return self.has_any(now) and self._left >= self._burst


class Ration:
    def __init__(self) -> None:
        self.frames = Allowance(1000, per_second=200)
        # The rules bound the moves. This bounds all else that enters the log, going on and off line too.
        self.chatter = Allowance(120, per_second=5)


class Allowances(dict[int, Ration]):
    """By player."""

    def __missing__(self, player: int) -> Ration:
        return self.setdefault(player, Ration())

    def forget_the_full(self, now: float) -> None:
        for player, ration in list(self.items()):
            if ration.frames.is_full(now) and ration.chatter.is_full(now):
                del self[player]
