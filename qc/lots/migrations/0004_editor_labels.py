from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("lots", "0003_hands"),
    ]

    operations = [
        migrations.AlterField(
            model_name="correction",
            name="state",
            field=models.CharField(
                choices=[("pending", "Awaiting an editor"), ("applied", "Applied"), ("declined", "Declined")],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="correction",
            name="status_before",
            field=models.CharField(
                choices=[
                    ("open", "Open"),
                    ("paused", "Paused"),
                    ("held", "Awaiting an editor"),
                    ("decided", "Decided"),
                    ("cancelled", "Cancelled"),
                    ("importing", "Importing"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="lot",
            name="status",
            field=models.CharField(
                choices=[
                    ("open", "Open"),
                    ("paused", "Paused"),
                    ("held", "Awaiting an editor"),
                    ("decided", "Decided"),
                    ("cancelled", "Cancelled"),
                    ("importing", "Importing"),
                ],
                default="open",
                max_length=10,
            ),
        ),
    ]
