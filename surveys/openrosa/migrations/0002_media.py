import django.db.models.deletion
from django.db import migrations, models

import surveys.questionnaire.models


class Migration(migrations.Migration):
    dependencies = [
        ("openrosa", "0001_initial"),
        ("questionnaire", "0002_changes"),
    ]

    operations = [
        migrations.AddField(
            model_name="device",
            name="mode",
            field=models.CharField(default="in person", max_length=50),
        ),
        migrations.AddField(
            model_name="deviceform",
            name="media",
            field=models.JSONField(default=list),
        ),
        migrations.CreateModel(
            name="MediaFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("file", models.FileField(upload_to=surveys.questionnaire.models.stored_name)),
                ("md5", models.CharField(max_length=32)),
                (
                    "survey",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="questionnaire.survey"
                    ),
                ),
            ],
        ),
    ]
