import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("interviews", "0003_timings_and_reasons"),
        ("waves", "0002_releases"),
    ]

    operations = [
        migrations.CreateModel(
            name="Quota",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("limit", models.PositiveIntegerField()),
                ("conditions", models.JSONField(default=list)),
                ("members", models.ManyToManyField(related_name="quotas", to="interviews.response")),
                (
                    "wave",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="quotas", to="waves.wave"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("wave", "name"), name="one_quota_per_name")],
            },
        ),
    ]
