from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("payments", "0002_products"),
    ]

    operations = [
        migrations.AddField(
            model_name="reconciliation",
            name="resolved",
            field=models.BooleanField(db_default=False, default=False, verbose_name="已处理"),
        ),
    ]
