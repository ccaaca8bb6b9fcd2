import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("questionnaire", "0003_media"),
        ("trends", "0002_annotations_nets_and_comparability"),
        ("waves", "0002_releases"),
    ]

    operations = [
        migrations.CreateModel(
            name="MarkedBreak",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("difference", models.CharField(max_length=500)),
                (
                    "variable",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="questionnaire.variable",
                    ),
                ),
                (
                    "wave",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="waves.wave"),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("variable", "wave"), name="one_marked_break_per_wave")],
            },
        ),
    ]
