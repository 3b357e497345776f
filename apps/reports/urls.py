from django.urls import path

from apps.reports import api as routes

api = [path("reports", routes.reports), path("reports/acknowledge", routes.acknowledge)]
