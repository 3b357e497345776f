"""Results are the truth. An entry's scores and a board's tallies repeat them, so no page adds them up."""

import secrets
from datetime import datetime, time, timedelta

from django.conf import settings
from django.db import models

from apps.history.totals import BEIJING
from apps.rooms.models import Room, game_choices
from apps.rules.shuffle import commitment_to

DEALS = 4  # of each game in a day
SEAT = 0  # everybody's


def new_secret() -> str:
    return secrets.token_hex(32)


class Round(models.Model):
    """One day of one game. All its deals follow from the secret."""

    day = models.DateField("日期")
    game = models.CharField("游戏", max_length=20, choices=game_choices)
    options = models.JSONField()
    bot_level = models.CharField(max_length=10)
    secret = models.CharField(max_length=64, default=new_secret)

    class Meta:
        verbose_name = verbose_name_plural = "每日复式"
        default_permissions = ["view"]
        constraints = [models.UniqueConstraint(fields=["day", "game"], name="one_round_a_day")]

    def __str__(self) -> str:
        return f"{self.day} {self.get_game_display()}"

    @property
    def commitment(self) -> str:
        return commitment_to(self.secret)

    @property
    def query(self) -> str:
        """Names it in the address of a page."""
        return f"game={self.game}&day={self.day}"

    @property
    def path(self) -> str:
        return f"/daily?{self.query}"

    @property
    def ends_at(self) -> datetime:
        return datetime.combine(self.day + timedelta(days=1), time.min, BEIJING)


class Board(models.Model):
    """One of a round's deals, and what the strong bot made of it."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="boards", db_index=False)
    number = models.PositiveSmallIntegerField()  # from 1
    candidate = models.PositiveIntegerField()  # which of the secret's seeds it is
    seed = models.CharField(max_length=64)
    opener = models.PositiveSmallIntegerField()
    par = models.IntegerField()
    par_record = models.JSONField()

    class Meta:
        default_permissions = []
        constraints = [models.UniqueConstraint(fields=["round", "number"], name="one_board_a_number")]

    def __str__(self) -> str:
        return f"board {self.number} of round {self.round_id}"


class Sitting(models.Model):
    """A room in which somebody plays a round, or part of it."""

    room = models.OneToOneField(Room, models.PROTECT, primary_key=True, related_name="+")
    round = models.ForeignKey(Round, models.PROTECT, related_name="+", db_index=False)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    person = models.CharField(max_length=100)  # as gifts name them, which a second account does not change
    open = models.BooleanField(default=True)

    class Meta:
        default_permissions = []
        indexes = [
            models.Index(fields=["round", "person"], name="sittings_of_a_person"),
            models.Index(fields=["round"], condition=models.Q(open=True), name="open_sittings"),
        ]

    def __str__(self) -> str:
        return f"sitting in room {self.room_id}"


class Entry(models.Model):
    """One player's round, from the end of their first deal."""

    round = models.ForeignKey(Round, models.PROTECT, related_name="entries", db_index=False)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False)
    scores = models.JSONField(default=list)  # in the boards' order
    complete = models.BooleanField(default=False)

    class Meta:
        default_permissions = []
        constraints = [models.UniqueConstraint(fields=["player", "round"], name="one_entry_a_round")]
        indexes = [models.Index(fields=["round", "complete"], name="entries_of_a_round")]

    def __str__(self) -> str:
        return f"player {self.player_id} in round {self.round_id}"


class Result(models.Model):
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="results", db_index=False)
    board = models.ForeignKey(Board, models.PROTECT, related_name="+", db_index=False)
    score = models.IntegerField()
    hand_id = models.CharField(max_length=40)  # in the history
    ended_at = models.DateTimeField()

    class Meta:
        default_permissions = []
        constraints = [models.UniqueConstraint(fields=["entry", "board"], name="one_result_a_board")]
        indexes = [models.Index(fields=["board", "-score", "id"], name="best_results")]

    def __str__(self) -> str:
        return self.hand_id


class Tally(models.Model):
    """How many made one score on one board."""

    board = models.ForeignKey(Board, models.PROTECT, related_name="tallies", db_index=False)
    score = models.IntegerField()
    players = models.IntegerField()

    class Meta:
        default_permissions = []
        constraints = [models.UniqueConstraint(fields=["board", "score"], name="one_tally_a_score")]

    def __str__(self) -> str:
        return f"{self.players} made {self.score} on board {self.board_id}"


class StoredLadder(models.Model):
    """The ranking of a field too large to count for each visitor. It can be deleted at any time."""

    period = models.CharField(max_length=60, primary_key=True)
    ladder = models.TextField()
    asked_at = models.DateTimeField()  # when it was last counted, or queued for that

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return self.period
