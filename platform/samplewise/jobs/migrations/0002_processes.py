from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Process",
            fields=[
                ("name", models.CharField(max_length=300, primary_key=True, serialize=False)),
                ("serves", models.CharField(max_length=30)),
                ("seen_at", models.DateTimeField()),
            ],
        ),
    ]
