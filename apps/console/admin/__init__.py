from django.contrib import admin

from apps.console.admin import complaints, exports, ledger, operators, pairs, players, rooms, tables, trail

__all__ = ["complaints", "exports", "ledger", "operators", "pairs", "players", "rooms", "tables", "trail"]

admin.site.index_title = "首页"
