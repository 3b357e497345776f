from django.urls import URLPattern, path

from apps.lobby import rules_page

api: list[URLPattern] = []
pages = [
    path("rules", rules_page.rules),
    path("rules/<str:game_id>", rules_page.rules),
]
