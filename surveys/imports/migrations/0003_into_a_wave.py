import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("imports", "0002_initial"),
        ("waves", "0002_releases"),
    ]

    operations = [
        migrations.AddField(
            model_name="import",
            name="into",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="waves.wave"
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="report",
            field=models.JSONField(default=dict),
        ),
    ]
