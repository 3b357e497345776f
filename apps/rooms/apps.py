from django.apps import AppConfig


class RoomsConfig(AppConfig):
    name = "apps.rooms"
    verbose_name = "牌桌"
