"""The shapes of the daily deals' requests and replies."""

from typing import Any

from rest_framework import serializers

from apps.daily.models import DEALS
from apps.daily.progress import Bar, DealResult, Disclosure, Progress
from apps.daily.rankings import PERIODS, Line, Ranking
from apps.rules.catalog import GAMES

_GAMES = [(game.id, game.name) for game in GAMES.values()]


class DailyGameSerializer(serializers.Serializer[Any]):
    game = serializers.ChoiceField(_GAMES)


class RoundQuery(serializers.Serializer[Any]):
    game = serializers.ChoiceField(_GAMES, default=_GAMES[0][0])
    day = serializers.DateField(default=None, help_text="Today in Beijing, unless given.")


class DealQuery(RoundQuery):
    deal = serializers.IntegerField(min_value=1, max_value=DEALS, default=1)


class RankingQuery(RoundQuery):
    period = serializers.ChoiceField(list(PERIODS), default="day")
    club = serializers.RegexField(r"^[0-9]{7}\Z", default="", help_text="The code of one of my clubs.")


class BarSerializer(serializers.Serializer[Bar]):
    score = serializers.IntegerField()
    players = serializers.IntegerField()


class DealResultSerializer(serializers.Serializer[DealResult]):
    number = serializers.IntegerField()
    hand_id = serializers.CharField()
    score = serializers.IntegerField()
    percent = serializers.FloatField(allow_null=True, help_text="Null while nobody else has played it.")
    par = serializers.IntegerField(help_text="The strong bot's score in my seat.")
    spread = BarSerializer(many=True)


class DisclosureSerializer(serializers.Serializer[Disclosure]):
    secret = serializers.CharField()
    candidates = serializers.ListField(child=serializers.IntegerField())


class DailyProgressSerializer(serializers.Serializer[Progress]):
    day = serializers.DateField()
    game = serializers.CharField()
    deals = serializers.IntegerField()
    open = serializers.BooleanField(help_text="Whether these deals can be played now.")
    commitment = serializers.CharField()
    disclosure = DisclosureSerializer(allow_null=True, help_text="Once the day is over.")
    room = serializers.CharField(allow_null=True)
    results = DealResultSerializer(many=True)
    percent = serializers.FloatField(allow_null=True)
    place = serializers.IntegerField(allow_null=True)
    players = serializers.IntegerField(help_text="Those who have played every deal.")
    streak = serializers.IntegerField()


class DailyLineSerializer(serializers.Serializer[Line]):
    place = serializers.IntegerField()
    id = serializers.IntegerField(source="player.pk")
    nickname = serializers.CharField(source="player.nickname")
    figure = serializers.FloatField(help_text="A day's percentage, or the sum of a week's best five.")
    days = serializers.IntegerField()


class DailyRankingSerializer(serializers.Serializer[Ranking]):
    first_day = serializers.DateField()
    last_day = serializers.DateField()
    players = serializers.IntegerField()
    lines = DailyLineSerializer(many=True)
    mine = DailyLineSerializer(allow_null=True)
    counted_at = serializers.DateTimeField(allow_null=True, help_text="Null if it was counted just now.")
