from django.urls import include, path

from apps.clubs import api as routes

_of_a_club = [
    path("settings", routes.change_settings),
    path("link", routes.replace_link),
    path("hand-over", routes.hand_over),
    path("take-over", routes.take_over),
    path("close", routes.close),
    path("apply", routes.apply),
    path("leave", routes.leave),
    path("admit", routes.admit_all),
    path("members", routes.members),
    path("members/<int:player_id>", routes.set_role),
    path("members/<int:player_id>/remark", routes.set_remark),
    path("apart", routes.apart),
    path("together", routes.together),
    path("presets", routes.add_preset),
    path("presets/<int:preset_id>", routes.retire_preset),
    path("presets/<int:preset_id>/join", routes.join_preset),
    path("tables/<str:code>", routes.managed_table),
    path("standings", routes.standings),
]
api = [
    path("clubs", routes.my_clubs),
    path("clubs/<str:club>", routes.one_club),
    path("clubs/<str:club>/", include(_of_a_club)),
]
pages = []
