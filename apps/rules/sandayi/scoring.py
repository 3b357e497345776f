from dataclasses import dataclass

from apps.rules.options import Options

BIDS = (60, 65, 70, 75, 80)
DEFENDERS_TARGET = 105


def base_of(bid: int) -> int:
    return BIDS.index(bid) + 1


def stops_early(options: Options, bid: int, taken: int) -> bool:
    """Whether the defenders' points so far end the hand before its last trick."""
    return bool(options["stop_at_target"]) and taken + bid >= DEFENDERS_TARGET


@dataclass(frozen=True, slots=True)
class Tally:
    """The figures that decide a hand."""

    options: Options
    bid: int
    taken: int  # the points in the defenders' tricks
    buried: int  # the points among the buried cards
    dug: bool  # 抠底: a defender took the last trick
    stopped: bool = False  # early, at the target

    @property
    def total(self) -> int:
        return self.taken + (self.buried if self.dug else 0) + self.bid

    @property
    def defenders_win(self) -> bool:
        return self.total >= DEFENDERS_TARGET or (self.dug and self.options["last_trick"] == "wins")

    def multipliers(self) -> list[tuple[str, int]]:
        if self.stopped:
            return []
        if not self.defenders_win:
            return [] if self.taken else [("闲家没得分", 3)]
        found = []
        if self.taken == self.bid:
            found.append(("得分等于叫分", 2))
        elif self.taken > self.bid and self.options["double_at"] == "at_least":
            found.append(("得分超过叫分", 2))
        if self.dug:
            found.append(("抠底", 2))
        return found

    def defender_score(self) -> int:
        score = base_of(self.bid)
        for _, factor in self.multipliers():
            score *= factor
        return score if self.defenders_win else -score

    def arithmetic(self) -> tuple[str, ...]:
        kitty = f" + 底牌 {self.buried}" if self.dug and self.buried else ""
        total = f"得分 {self.taken}{kitty} + 叫分 {self.bid} = {self.total}"
        if self.stopped:
            who_won = f"{total}，够 {DEFENDERS_TARGET}，提前结束，闲家胜"
        elif self.total >= DEFENDERS_TARGET:
            who_won = f"{total}，够 {DEFENDERS_TARGET}，闲家胜"
        elif self.defenders_win:
            who_won = f"{total}，不够 {DEFENDERS_TARGET}，但抠底即胜，闲家胜"
        else:
            who_won = f"{total}，不够 {DEFENDERS_TARGET}，庄家胜"
        steps = [f"叫 {self.bid} 算 {base_of(self.bid)} 分"]
        steps += [f"{why} × {factor}" for why, factor in self.multipliers()]
        steps.append(f"闲家每人{'赢' if self.defenders_win else '输'} {abs(self.defender_score())} 分")
        return who_won, "，".join(steps)
