import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import qc.trends.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("catalog", "0001_initial"),
        ("jobs", "0001_initial"),
        ("lots", "0002_initial"),
        ("uploads", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Change",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "lot",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="lots.lot"),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="accounts.team"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Stream",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("drifted_at", models.DateTimeField(null=True)),
                (
                    "part",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="catalog.part"),
                ),
                (
                    "supplier",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="catalog.supplier"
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
        migrations.CreateModel(
            name="Score",
            fields=[
                (
                    "lot",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="score",
                        serialize=False,
                        to="lots.lot",
                    ),
                ),
                ("decided_at", models.DateTimeField()),
                ("month", models.DateField()),
                ("rate", models.FloatField()),
                ("defects_per_item", models.FloatField(null=True)),
                ("single_n", models.PositiveIntegerField(null=True)),
                ("steps", models.JSONField(default=dict)),
                ("levels", models.JSONField(default=dict)),
                ("drift", models.PositiveSmallIntegerField(default=0)),
                (
                    "stream",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="qc_trends.stream",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Month",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("month", models.DateField()),
                ("totals", models.JSONField()),
                (
                    "stream",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="months",
                        to="qc_trends.stream",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=150)),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("control_chart", "Control chart"),
                            ("capability", "Process capability"),
                            ("gauge_rr", "Gauge R&R"),
                            ("agreement", "Agreement between inspectors"),
                            ("sequential_classify", "Classifier"),
                        ],
                        max_length=40,
                    ),
                ),
                ("reading", models.CharField(blank=True, max_length=150)),
                ("lot_code", models.CharField(blank=True, max_length=100)),
                ("since", models.DateField(null=True)),
                ("params_json", models.TextField(blank=True)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("frozen", models.JSONField(null=True)),
                ("frozen_at", models.DateTimeField(null=True)),
                ("frozen_table", models.CharField(blank=True, max_length=100)),
                ("classifier", models.JSONField(null=True)),
                ("result_file", models.FileField(blank=True, upload_to=qc.trends.models.result_name)),
                ("result_job", models.BigIntegerField(default=0)),
                ("result_table", models.CharField(blank=True, max_length=100)),
                ("summary", models.TextField(blank=True)),
                ("signalling", models.BooleanField(default=False)),
                ("updated_at", models.DateTimeField(null=True)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "characteristic",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.characteristic",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="jobs.job"
                    ),
                ),
                (
                    "supplier",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="catalog.supplier"
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="accounts.team"
                    ),
                ),
                (
                    "upload",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="uploads.upload"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Alert",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("rejected", "Lot rejected"),
                            ("drift", "Supplier slipping"),
                            ("chart", "Chart signal"),
                        ],
                        max_length=10,
                    ),
                ),
                ("subject_id", models.BigIntegerField()),
                ("occasion", models.CharField(blank=True, max_length=300)),
                ("text", models.TextField()),
                ("page", models.CharField(max_length=200)),
                ("at", models.DateTimeField()),
                ("raised_at", models.DateTimeField(auto_now_add=True)),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "closed_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("mailed_to", models.ManyToManyField(related_name="+", to=settings.AUTH_USER_MODEL)),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="accounts.team"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["team", "closed_at"], name="alerts_open")],
                "constraints": [
                    models.UniqueConstraint(fields=("kind", "subject_id", "occasion"), name="one_alert_per_signal")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="stream",
            constraint=models.UniqueConstraint(fields=("supplier", "part"), name="one_stream_per_pair"),
        ),
        migrations.AddIndex(
            model_name="score",
            index=models.Index(fields=["stream", "decided_at"], name="scores_in_order"),
        ),
        migrations.AddIndex(
            model_name="score",
            index=models.Index(fields=["stream", "month"], name="scores_by_month"),
        ),
        migrations.AddConstraint(
            model_name="month",
            constraint=models.UniqueConstraint(fields=("stream", "month"), name="one_total_per_month"),
        ),
    ]
