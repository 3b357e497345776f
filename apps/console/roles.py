"""The ready-made roles."""

from django.contrib.auth.models import Group, Permission
from django.db import connection, transaction

from apps.console.models import OfferedRole

ROLES = {
    "客服": """
        view_player change_player adjust_wallet view_entry view_playedhand view_room view_complaint
        view_opentable dissolve_table view_order view_refund restore_account
        view_report change_report
    """,
    "财务": """
        view_order refund_order view_refund view_anomaly change_anomaly view_reconciliation
        add_reconciliation view_product view_entry see_money view_export add_export
    """,
    "运营": """
        see_play view_player change_player view_playedhand view_room view_opentable dissolve_table
        view_pair change_pair view_policy change_policy view_maintenance change_maintenance
        view_sitedetails change_sitedetails view_terms add_terms view_export add_export
        view_announcement add_announcement change_announcement delete_announcement
        view_tablekind add_tablekind change_tablekind view_level add_level change_level delete_level
        view_product add_product change_product view_report change_report
    """,
}


@transaction.atomic
def offer_roles(**_: object) -> None:
    if OfferedRole._meta.db_table not in connection.introspection.table_names():
        return  # only other apps were migrated
    for name, codenames in ROLES.items():
        if OfferedRole.objects.get_or_create(name=name)[1] and not Group.objects.filter(name=name).exists():
            permissions = Permission.objects.filter(codename__in=codenames.split())
            Group.objects.create(name=name).permissions.set(permissions)
