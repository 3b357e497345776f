from django.urls import path

from apps.history import api as routes
from apps.history import pages as views

api = [
    path("history/matches", routes.my_matches),
    path("history/hands", routes.my_hands),
    path("history/statistics", routes.my_statistics),
    path("matches/<int:room_id>", routes.match),
    path("rankings", routes.ranking),
    path("hands/<slug:hand_id>/record", routes.record),
    path("hands/<slug:hand_id>/replay", routes.replay),
    path("hands/<slug:hand_id>/share", routes.share),
    path("hands/<slug:hand_id>/review", routes.review),
    path("replays/<slug:token>/record", routes.shared_record),
]
pages = [
    path("history", views.history),
    path("matches/<int:room_id>", views.match),
    path("scores/<str:token>", views.score_sheet),
    path("scores/<str:token>/qr.png", views.score_sheet_qr),
    path("rankings", views.ranking),
    path("hands/<slug:hand_id>", views.replay),
    path("replays/<slug:token>", views.shared_replay, name="shared-replay"),
]
