from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tables", "0003_watchers"),
    ]

    operations = [
        migrations.AddField(
            model_name="head",
            name="online",
            field=models.SmallIntegerField(db_default=0, default=0),
        ),
    ]
