import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("imports", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Response",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.UUIDField(null=True)),
                ("digest", models.CharField(blank=True, db_default="", max_length=64)),
                (
                    "status",
                    models.CharField(choices=[("in_progress", "In Progress"), ("complete", "Complete")], max_length=20),
                ),
                ("excluded", models.BooleanField(db_default=False)),
                ("revision", models.PositiveIntegerField(db_default=0)),
                ("mode", models.CharField(blank=True, db_default="", max_length=50)),
                ("interviewed_on", models.DateField(null=True)),
                ("received_at", models.DateTimeField()),
                ("paradata", models.JSONField(null=True)),
                (
                    "batch",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="imports.import",
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("answers", models.JSONField()),
                ("flags", models.JSONField(db_default=[])),
                ("created_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Progress",
            fields=[
                (
                    "response",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="progress",
                        serialize=False,
                        to="interviews.response",
                    ),
                ),
                ("state", models.JSONField()),
                ("saved_at", models.DateTimeField(auto_now=True)),
            ],
        ),
    ]
