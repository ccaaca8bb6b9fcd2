import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import qc.lots.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalog", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="DefectTally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(blank=True, max_length=100)),
                (
                    "severity",
                    models.CharField(
                        choices=[("critical", "Critical"), ("major", "Major"), ("minor", "Minor")], max_length=10
                    ),
                ),
                ("count", models.PositiveBigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.UUIDField()),
                ("fingerprint", models.CharField(max_length=32)),
                ("number", models.PositiveIntegerField(null=True)),
                ("unit", models.BigIntegerField(null=True)),
                ("observations", models.JSONField(default=dict)),
                ("found", models.JSONField(default=list)),
                ("defects", models.PositiveIntegerField(default=0)),
                ("serial", models.CharField(blank=True, max_length=100)),
                ("note", models.TextField(blank=True)),
                ("photo", models.FileField(blank=True, upload_to=qc.lots.models.photo_name)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Lot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.CharField(max_length=100)),
                ("code_key", models.CharField(max_length=300)),
                ("size", models.BigIntegerField()),
                ("checklist", models.JSONField(default=list)),
                ("seed", models.BigIntegerField()),
                ("attempt", models.PositiveIntegerField(default=1)),
                ("opened_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("paused", "Paused"),
                            ("held", "Awaiting a supervisor"),
                            ("decided", "Decided"),
                            ("cancelled", "Cancelled"),
                            ("importing", "Importing"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                (
                    "decision",
                    models.CharField(
                        choices=[("continue", "Undecided"), ("accept", "Accepted"), ("reject", "Rejected")],
                        default="continue",
                        max_length=10,
                    ),
                ),
                ("decided_at", models.DateTimeField(null=True)),
                (
                    "disposition",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("return", "Return to the supplier"),
                            ("sort", "Sort every item"),
                            ("rework", "Rework"),
                            ("scrap", "Scrap"),
                            ("concession", "Use under a concession"),
                        ],
                        max_length=20,
                    ),
                ),
                ("n", models.PositiveIntegerField(default=0)),
                ("defective", models.PositiveIntegerField(default=0)),
                ("defects", models.PositiveBigIntegerField(default=0)),
                ("critical", models.PositiveIntegerField(default=0)),
                ("revision", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="LotImport",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("columns", models.JSONField(default=dict)),
                ("lot_count", models.PositiveIntegerField(default=0)),
                ("item_count", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Restart",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reason", models.TextField()),
                ("at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Correction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("before", models.JSONField()),
                ("after", models.JSONField(null=True)),
                (
                    "decision_before",
                    models.CharField(
                        choices=[("continue", "Undecided"), ("accept", "Accepted"), ("reject", "Rejected")],
                        max_length=10,
                    ),
                ),
                (
                    "decision_after",
                    models.CharField(
                        choices=[("continue", "Undecided"), ("accept", "Accepted"), ("reject", "Rejected")],
                        max_length=10,
                    ),
                ),
                (
                    "status_before",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("paused", "Paused"),
                            ("held", "Awaiting a supervisor"),
                            ("decided", "Decided"),
                            ("cancelled", "Cancelled"),
                            ("importing", "Importing"),
                        ],
                        max_length=10,
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("at", models.DateTimeField(auto_now_add=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Awaiting a supervisor"),
                            ("applied", "Applied"),
                            ("declined", "Declined"),
                        ],
                        max_length=10,
                    ),
                ),
                ("reviewed_at", models.DateTimeField(null=True)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "reviewed_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Disposition",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("return", "Return to the supplier"),
                            ("sort", "Sort every item"),
                            ("rework", "Rework"),
                            ("scrap", "Scrap"),
                            ("concession", "Use under a concession"),
                        ],
                        max_length=20,
                    ),
                ),
                ("reason", models.TextField()),
                ("at", models.DateTimeField(auto_now_add=True)),
                ("signed_at", models.DateTimeField(null=True)),
                ("lapsed_at", models.DateTimeField(null=True)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "signed_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Inspection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("remark", models.CharField(blank=True, max_length=300)),
                (
                    "counts",
                    models.CharField(
                        choices=[("defectives", "Defectives"), ("defects", "Defects"), ("readings", "Readings")],
                        max_length=10,
                    ),
                ),
                ("severities", models.CharField(blank=True, max_length=30)),
                ("finite", models.BooleanField(default=False)),
                (
                    "regime",
                    models.CharField(
                        blank=True,
                        choices=[("normal", "Normal"), ("tightened", "Tightened"), ("stopped", "Stopped")],
                        max_length=10,
                    ),
                ),
                ("single_n", models.PositiveIntegerField(null=True)),
                (
                    "decision",
                    models.CharField(
                        choices=[("continue", "Undecided"), ("accept", "Accepted"), ("reject", "Rejected")],
                        default="continue",
                        max_length=10,
                    ),
                ),
                ("n", models.PositiveIntegerField(default=0)),
                ("defects", models.PositiveBigIntegerField(default=0)),
                ("total", models.FloatField(default=0)),
                (
                    "characteristic",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.characteristic",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
    ]
