"""The shapes of the lobby's requests and replies."""

from rest_framework import serializers

from apps.bots.choice import LEVELS
from apps.rooms.blocks import MATCH_LENGTHS
from apps.rooms.models import Room, TableKind, game_choices
from apps.rules.catalog import GAMES


class MeSerializer(serializers.Serializer[None]):
    id = serializers.IntegerField()
    nickname = serializers.CharField()
    points = serializers.IntegerField()
    level = serializers.CharField()
    coins = serializers.IntegerField()
    cards = serializers.IntegerField(help_text="Room cards that are free to spend.")
    room = serializers.CharField(allow_null=True)


class GameSerializer(serializers.Serializer[None]):
    game = serializers.ChoiceField(list(game_choices().items()))
    options = serializers.DictField(default=dict)


class NewRoomSerializer(GameSerializer):
    hands = serializers.ChoiceField(MATCH_LENGTHS, default=MATCH_LENGTHS[0])
    payer = serializers.ChoiceField(Room.Payer.values, default=Room.Payer.OWNER.value)
    pace = serializers.ChoiceField(Room.Pace.values, default=Room.Pace.NORMAL.value)


class PracticeSerializer(GameSerializer):
    level = serializers.ChoiceField(list(LEVELS), default="normal")


class PlaceSerializer(serializers.Serializer[None]):
    code = serializers.CharField()
    seat = serializers.IntegerField()


class AdviceSerializer(serializers.Serializer[None]):
    hand_id = serializers.CharField()
    step = serializers.IntegerField()
    action = serializers.DictField()


class TableKindSerializer(serializers.ModelSerializer[TableKind]):
    tax_percent = serializers.SerializerMethodField()
    variations = serializers.SerializerMethodField(help_text="The house rules that are not the usual ones.")

    class Meta:
        model = TableKind
        fields = ["id", "game", "name", "stake", "tax_percent", "min_coins", "options", "variations", "bots"]

    def get_tax_percent(self, kind: TableKind) -> int:
        return kind.tax_percent if kind.stake else 0

    def get_variations(self, kind: TableKind) -> list[str]:
        game = GAMES[kind.game]
        return [rule for rule in game.house_rules(kind.options) if rule not in game.house_rules({})]
