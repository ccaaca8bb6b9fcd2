from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("erasing", "0002_frame_rows"),
    ]

    operations = [
        migrations.AddField(
            model_name="erasure",
            name="knew_name",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="erasure",
            name="left",
            field=models.JSONField(default=list),
        ),
    ]
