from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("runs", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="erased_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="run",
            name="handling_json",
            field=models.TextField(default="{}"),
        ),
        migrations.AddField(
            model_name="run",
            name="source_table_file",
            field=models.FileField(blank=True, upload_to=""),
        ),
        migrations.AddField(
            model_name="run",
            name="steps_json",
            field=models.TextField(default="[]"),
        ),
    ]
