import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("invitations", "0001_initial"),
        ("waves", "0002_releases"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="mailing",
            name="scheduled",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="ReminderPlan",
            fields=[
                (
                    "wave",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="reminder_plan",
                        serialize=False,
                        to="waves.wave",
                    ),
                ),
                ("after_days", models.PositiveSmallIntegerField()),
                ("most", models.PositiveSmallIntegerField()),
                ("subject", models.CharField(max_length=200)),
                ("body", models.TextField()),
                ("site", models.CharField(max_length=300)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
    ]
