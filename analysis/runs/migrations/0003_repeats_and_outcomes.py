import django.db.models.deletion
import django.utils.timezone
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models

import analysis.runs.models


def frozen_when_made(apps: Apps, schema_editor: object) -> None:
    apps.get_model("runs", "Run").objects.update(frozen_at=models.F("created_at"))


class Migration(migrations.Migration):
    dependencies = [
        ("runs", "0002_views_and_steps"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="frozen_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="run",
            name="original",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="run",
            name="short_result_file",
            field=models.FileField(blank=True, upload_to=analysis.runs.models.stored_name),
        ),
        migrations.CreateModel(
            name="Outcome",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("unit", models.PositiveIntegerField()),
                ("value", models.FloatField()),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="outcomes", to="runs.run"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("run", "unit"), name="one_outcome_for_a_unit")],
            },
        ),
        migrations.RunPython(frozen_when_made, migrations.RunPython.noop),
    ]
