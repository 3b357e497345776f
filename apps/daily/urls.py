from django.urls import path

from apps.daily import api as routes
from apps.daily import pages as views

api = [
    path("daily", routes.daily),
    path("daily/rankings", routes.ranking),
]
pages = [
    path("daily", views.day),
    path("daily/rankings", views.ranking),
    path("daily/best", views.comparison),
    path("daily/qr.png", views.qr),
]
