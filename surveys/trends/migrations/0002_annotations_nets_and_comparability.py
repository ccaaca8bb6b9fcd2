import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("questionnaire", "0001_initial"),
        ("trends", "0001_initial"),
        ("waves", "0002_releases"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Grouping",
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
                ("nets", models.JSONField(default=list)),
                ("edges", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="Annotation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("date", models.DateField()),
                ("text", models.CharField(max_length=200)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "survey",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="annotations",
                        to="questionnaire.survey",
                    ),
                ),
                (
                    "variable",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="questionnaire.variable",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Comparability",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("differences", models.JSONField()),
                ("reason", models.CharField(max_length=500)),
                (
                    "after",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="waves.wave"),
                ),
                (
                    "before",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="waves.wave"),
                ),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "survey",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="comparabilities",
                        to="questionnaire.survey",
                    ),
                ),
                (
                    "variable",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="questionnaire.variable",
                    ),
                ),
            ],
        ),
    ]
