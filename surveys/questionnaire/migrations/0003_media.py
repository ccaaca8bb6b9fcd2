from django.db import migrations, models

import surveys.questionnaire.models


class Migration(migrations.Migration):
    dependencies = [("questionnaire", "0002_changes"), ("openrosa", "0003_media_to_questionnaire")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="MediaFile",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("name", models.TextField()),
                        ("file", models.FileField(upload_to=surveys.questionnaire.models.stored_name)),
                        ("md5", models.CharField(max_length=32)),
                        (
                            "survey",
                            models.ForeignKey(on_delete=models.PROTECT, related_name="+", to="questionnaire.survey"),
                        ),
                    ],
                )
            ]
        )
    ]
