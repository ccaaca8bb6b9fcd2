from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("interviews", "0002_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="progress",
            name="timings",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="revision",
            name="reason",
            field=models.TextField(blank=True, db_default=""),
        ),
    ]
