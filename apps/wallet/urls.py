from django.urls import path

from apps.wallet.api import my_relief, my_statement
from apps.wallet.pages import wallet

api = [path("statement", my_statement), path("relief", my_relief)]
pages = [path("wallet", wallet)]
