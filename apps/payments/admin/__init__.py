from apps.payments.admin import orders, products, reconciliations  # noqa: F401 (they register their pages)
