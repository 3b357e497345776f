from django.contrib import admin

from apps.console.admin import ledger, operators, players, trail

__all__ = ["ledger", "operators", "players", "trail"]

admin.site.index_title = "首页"
