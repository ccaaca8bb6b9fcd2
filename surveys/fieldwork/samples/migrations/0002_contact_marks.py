import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("questionnaire", "0002_changes"),
        ("samples", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ContactMark",
            fields=[
                (
                    "variable",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="questionnaire.variable",
                    ),
                ),
                ("contact", models.BooleanField()),
            ],
        ),
    ]
