from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from unfold.paginator import InfinitePaginator

from apps.common.admin import ReadOnlyAdmin
from apps.console.admin.cells import as_id, link, moment
from apps.wallet.models import Account, Entry, Kind, Transfer


def cause(transfer: Transfer) -> str:
    if transfer.hand_id:
        return link(f"牌局 {transfer.hand_id}", "history_playedhand_change", transfer.hand_id)
    if transfer.order_no:
        return link(f"订单 {transfer.order_no}", "payments_order_changelist", q=transfer.order_no)
    if transfer.room_id:
        return link(f"房间 {transfer.room_code}", "rooms_room_change", transfer.room_id)
    return transfer.note


def holder_of(entry: Entry) -> str:
    if entry.player is None:
        return entry.get_account_display()
    name = f"{entry.player}的预留" if entry.account == Account.RESERVED else entry.player
    return link(name, "accounts_player_change", entry.player_id)


@admin.register(Entry)
class EntryAdmin(ReadOnlyAdmin):
    list_display = ["time", "holder", "kind", "unit", "change", "balance", "origin"]
    list_filter = ["unit", "transfer__kind", "account"]
    list_select_related = ["transfer", "player"]
    ordering = ["-id"]
    sortable_by = ()
    paginator = InfinitePaginator  # counting a million rows would take longer than the page
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    search_fields = ["player__id"]
    search_help_text = "玩家 ID、牌局号或订单号"
    fields = ["time", "kind", "origin", "whole_transfer"]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup == "transfer__room_id" or super().lookup_allowed(lookup, value, request)

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Entry], term: str) -> Any:
        if not (term := term.strip()):
            return queryset, False
        transfers = Transfer.objects.filter(Q(kind=Kind.HAND, key=term) | Q(order_no=term))
        wanted = Q(transfer__in=list(transfers.values_list("pk", flat=True)))
        if player_id := as_id(term):
            wanted |= Q(player_id=player_id)
        return queryset.filter(wanted), False

    @admin.display(description="时间")
    def time(self, entry: Entry) -> str:
        return moment(entry.created_at)

    @admin.display(description="账户")
    def holder(self, entry: Entry) -> str:
        return holder_of(entry)

    @admin.display(description="类型")
    def kind(self, entry: Entry) -> str:
        return entry.transfer.get_kind_display()

    @admin.display(description="变动")
    def change(self, entry: Entry) -> str:
        return f"{entry.amount:+}"

    @admin.display(description="来由")
    def origin(self, entry: Entry) -> str:
        return cause(entry.transfer)

    @admin.display(description="这笔账的各方")
    def whole_transfer(self, entry: Entry) -> str:
        entries = entry.transfer.entries.select_related("player").order_by("id")
        rows = [[self.holder(each), each.get_unit_display(), self.change(each)] for each in entries]
        table = {"headers": ["账户", "种类", "变动"], "rows": rows}
        return render_to_string("unfold/components/table.html", {"table": table})
