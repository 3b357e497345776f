from django.urls import path

from apps.accounts import api as routes
from apps.accounts import pages as views

api = [
    path("auth/guest", routes.guest),
    path("auth/login", routes.login),
    path("auth/logout", routes.logout),
    path("auth/nickname", routes.nickname),
    path("auth/register", routes.register),
    path("auth/password", routes.password),
]
pages = [path("welcome", views.welcome), path("login", views.login)]
