from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("lots", "0004_editor_labels"),
    ]

    operations = [
        migrations.AddField(
            model_name="lotimport",
            name="unused_columns",
            field=models.JSONField(null=True),
        ),
    ]
