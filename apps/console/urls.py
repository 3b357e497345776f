from django.contrib import admin
from django.urls import path

from apps.console.login import change_own_password

pages = [path("admin/password_change/", admin.site.admin_view(change_own_password))]
