from django.urls import URLPattern, path

from apps.accounts import api as routes

api = [
    path("auth/guest", routes.guest),
    path("auth/login", routes.login),
    path("auth/logout", routes.logout),
    path("auth/nickname", routes.nickname),
    path("auth/register", routes.register),
    path("auth/password", routes.password),
]
pages: list[URLPattern] = []
