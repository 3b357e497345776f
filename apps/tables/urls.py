from django.urls import path

from apps.tables.health import healthz, readyz

pages = [path("healthz", healthz), path("readyz", readyz)]
