import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("waves", "0002_releases"),
    ]

    operations = [
        migrations.CreateModel(
            name="Target",
            fields=[
                (
                    "wave",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="target",
                        serialize=False,
                        to="waves.wave",
                    ),
                ),
                ("completes", models.PositiveIntegerField()),
                ("due_on", models.DateField(null=True)),
            ],
        ),
    ]
