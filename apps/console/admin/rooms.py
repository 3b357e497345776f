from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join
from unfold.widgets import UnfoldAdminSelectWidget

from apps.common.admin import AuditedAdmin, ReadOnlyAdmin
from apps.console.admin.cells import link
from apps.rooms.models import Room, TableKind
from apps.rules.catalog import GAMES
from apps.rules.options import Option, Options, complete


def _rule_fields(game_id: str) -> dict[str, Option]:
    """A game's house rules, by the name of each one's form field."""
    return {f"{game_id}_{option.key}": option for option in GAMES[game_id].options}


def _rule_field(option: Option) -> forms.Field:
    values = {str(value): value for value, _ in option.choices}
    return forms.TypedChoiceField(
        label=option.label,
        choices=[(str(value), wording) for value, wording in option.choices],
        coerce=values.get,
        required=False,
        empty_value=None,
        widget=UnfoldAdminSelectWidget,
    )


def _house_rules(game_id: str, chosen: Options) -> dict[str, str]:
    options = GAMES[game_id].options
    return {option.label: option.wording(chosen.get(option.key, option.unstated)) for option in options}


class TableKindForm(forms.ModelForm[TableKind]):
    """It has a field for every rule of every game, and keeps those of the chosen game."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for game_id in GAMES:
            for name, option in _rule_fields(game_id).items():
                missing = option.unstated if self.instance.pk else option.default
                self.initial[name] = str(self.instance.options.get(option.key, missing))

    def clean_fee(self) -> int:
        return self.cleaned_data["fee"] or 0

    def clean(self) -> dict[str, Any] | None:
        if game_id := self.cleaned_data.get("game", self.instance.game):
            sent = {option.key: self.cleaned_data.get(name) for name, option in _rule_fields(game_id).items()}
            chosen = self.instance.options | {key: value for key, value in sent.items() if value is not None}
            self.instance.options = complete(GAMES[game_id].options, chosen)
        return super().clean()


TableKindForm.declared_fields.update(
    {name: _rule_field(option) for game_id in GAMES for name, option in _rule_fields(game_id).items()}
)


@admin.register(TableKind)
class TableKindAdmin(AuditedAdmin):
    form = TableKindForm
    list_display = ["game", "name", "stake", "tax_percent", "fee", "min_coins", "bots", "enabled"]
    list_display_links = ["game", "name"]
    list_filter = ["game", "enabled"]
    actions = None
    conditional_fields = {
        name: f"typeof game === 'undefined' || game === '{game_id}'"  # only a new kind has a game to choose
        for game_id in GAMES
        for name in _rule_fields(game_id)
    }

    def get_fieldsets(self, request: HttpRequest, obj: TableKind | None = None) -> list[Any]:
        rules = [name for game_id in ([obj.game] if obj else GAMES) for name in _rule_fields(game_id)]
        next_deal = "改动从每一桌的下一次发牌起生效。"
        if obj and not self.has_change_permission(request, obj):
            rules = ["house_rules"]
        return [
            (None, {"fields": ["game", "name", "enabled"]}),
            ("金币", {"fields": ["stake", "tax_percent", "fee", "min_coins"], "description": next_deal}),
            ("机器人", {"fields": ["bots", "bot_level"], "description": "机器人输赢的是平台的金币。"}),
            (
                "玩法",
                {"fields": rules, "description": next_deal if obj else "选好游戏，这里会列出它的玩法。"},
            ),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: TableKind | None = None) -> list[str]:
        return ["game", "house_rules"] if obj else []  # its open tables have that game's seats

    def has_delete_permission(self, request: HttpRequest, obj: TableKind | None = None) -> bool:
        """One that has been played at can only be closed."""
        return super().has_delete_permission(request, obj) and not (obj and obj.room_set.exists())

    def recorded_values(self, row: TableKind) -> dict[str, Any]:
        values = super().recorded_values(row)
        return values | _house_rules(row.game, values.pop("options"))

    @admin.display(description="玩法")
    def house_rules(self, kind: TableKind) -> str:
        return _rules_in_words(kind)


@admin.register(Room)
class RoomAdmin(ReadOnlyAdmin):
    list_display = ["code", "kind", "game", "table_kind", "owner", "hands", "created_at", "closed_at"]
    list_filter = ["kind", "game", "created_at"]
    list_select_related = ["table_kind", "owner"]
    ordering = ["-id"]
    sortable_by = ()
    search_fields = ["code"]
    search_help_text = "六位房号"

    def get_fields(self, request: HttpRequest, obj: Room | None = None) -> list[str]:
        is_owned = obj is not None and obj.table_kind_id is None
        terms = ["owner", "hands", "pace", "payer", "cards_per_block"] if is_owned else ["table_kind"]
        return ["code", "kind", "game", "house_rules", *terms, "created_at", "closed_at", "records"]

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Room], term: str) -> Any:
        code = "".join(term.split())
        return queryset.filter(code=code) if code else queryset, False

    @admin.display(description="玩法")
    def house_rules(self, room: Room) -> str:
        return _rules_in_words(room)

    @admin.display(description="记录")
    def records(self, room: Room) -> str:
        hands = link("这个房间的牌局", "history_playedhand_changelist", room_id=room.pk)
        entries = link("这个房间的流水", "wallet_entry_changelist", transfer__room_id=room.pk)
        return format_html("{} · {}", hands, entries)


def _rules_in_words(table: Room | TableKind) -> str:
    return format_html_join("", "<div>{}：{}</div>", _house_rules(table.game, table.options).items())
