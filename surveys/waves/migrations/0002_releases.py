import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import surveys.questionnaire.models


class Migration(migrations.Migration):
    dependencies = [
        ("waves", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveField(
            model_name="snapshot",
            name="lone_strata",
        ),
        migrations.AddField(
            model_name="wave",
            name="opt_in",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="wave",
            name="purges",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="wave",
            name="released_revision",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="wave",
            name="releases_made",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.CreateModel(
            name="Release",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("file", models.FileField(upload_to=surveys.questionnaire.models.stored_name)),
                ("responses", models.PositiveBigIntegerField()),
                ("erased", models.PositiveIntegerField(default=0)),
                ("reason", models.CharField(blank=True, max_length=500)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "wave",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="releases", to="waves.wave"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("wave", "number"), name="one_release_per_number")],
            },
        ),
    ]
