import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("questionnaire", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveField(
            model_name="version",
            name="xlsform",
        ),
        migrations.AddField(
            model_name="version",
            name="dismissed",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="version",
            name="renamed",
            field=models.JSONField(default=dict),
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("revision", models.PositiveIntegerField()),
                ("summary", models.CharField(max_length=200)),
                ("touched", models.JSONField()),
                ("stack", models.CharField(blank=True, choices=[("undo", "Undo"), ("redo", "Redo")], max_length=4)),
                ("before", models.JSONField()),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="questionnaire.version"
                    ),
                ),
            ],
        ),
    ]
