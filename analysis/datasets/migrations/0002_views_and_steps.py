import django.db.models.deletion
from django.db import migrations, models

import analysis.datasets.models


class Migration(migrations.Migration):
    dependencies = [
        ("datasets", "0001_initial"),
        ("jobs", "0002_processes"),
        ("uploads", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="dataset",
            name="columns",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="dataset",
            name="design",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="dataset",
            name="first_rows",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="dataset",
            name="job",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="jobs.job"
            ),
        ),
        migrations.AddField(
            model_name="dataset",
            name="mark",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="dataset",
            name="problem",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="dataset",
            name="read_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="dataset",
            name="rows",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="dataset",
            name="source_table_file",
            field=models.FileField(blank=True, upload_to=analysis.datasets.models.stored_name),
        ),
        migrations.AddField(
            model_name="dataset",
            name="step_notes",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="dataset",
            name="steps",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="dataset",
            name="table_file",
            field=models.FileField(blank=True, upload_to=analysis.datasets.models.stored_name),
        ),
        migrations.AddField(
            model_name="dataset",
            name="view",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="dataset",
            name="wanted_steps",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="dataset",
            name="upload",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="uploads.upload"
            ),
        ),
    ]
