from typing import Any

from django.db import migrations, models

FIRST_OFFER = {
    "客服": """
        view_player change_player adjust_wallet view_entry view_playedhand view_room view_complaint
        view_opentable dissolve_table view_order view_refund restore_account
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
        view_product add_product change_product
    """,
}


def note_first_offer(apps: Any, schema_editor: Any) -> None:
    offers = apps.get_model("console", "OfferedRole").objects.using(schema_editor.connection.alias)
    for name, codenames in FIRST_OFFER.items():
        offers.filter(name=name).update(codenames=codenames.split())


class Migration(migrations.Migration):
    dependencies = [("console", "0001_initial")]

    operations = [
        migrations.AddField(model_name="offeredrole", name="codenames", field=models.JSONField(default=list)),
        migrations.RunPython(note_first_offer, migrations.RunPython.noop),
    ]
