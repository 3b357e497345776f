from django.contrib import admin

from apps.console.admin import ledger, operators, players, rooms, trail

__all__ = ["ledger", "operators", "players", "rooms", "trail"]

admin.site.index_title = "首页"
