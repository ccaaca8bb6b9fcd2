import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import samplewise.uploads.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("jobs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("filename", models.CharField(max_length=255)),
                ("original", models.FileField(upload_to=samplewise.uploads.models.stored_name)),
                ("size", models.BigIntegerField()),
                ("options", models.JSONField(default=dict)),
                ("questions", models.JSONField(default=list)),
                ("table_file", models.FileField(blank=True, upload_to=samplewise.uploads.models.stored_name)),
                ("rows", models.BigIntegerField(default=0)),
                ("columns", models.JSONField(default=list)),
                ("first_rows", models.JSONField(default=list)),
                ("notes", models.JSONField(default=list)),
                ("sheets", models.JSONField(default=list)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="jobs.job"
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="accounts.team"
                    ),
                ),
            ],
        ),
    ]
