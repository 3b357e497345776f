from django.urls import path

from apps.tables.health import healthz

pages = [path("healthz", healthz)]
