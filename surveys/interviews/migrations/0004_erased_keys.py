import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("interviews", "0003_timings_and_reasons"),
        ("waves", "0002_releases"),
    ]

    operations = [
        migrations.CreateModel(
            name="ErasedKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.UUIDField()),
                (
                    "wave",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="erased_keys",
                        to="waves.wave",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("wave", "key"), name="each_erased_key_once")],
            },
        ),
    ]
