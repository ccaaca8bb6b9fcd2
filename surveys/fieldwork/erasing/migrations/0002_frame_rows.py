import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("erasing", "0001_initial"),
        ("samples", "0002_contact_marks"),
    ]

    operations = [
        migrations.AddField(
            model_name="erasure",
            name="frame",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="samples.frame"
            ),
        ),
        migrations.AddField(
            model_name="erasure",
            name="reading",
            field=models.CharField(blank=True, default="", max_length=100),
        ),
        migrations.AddField(
            model_name="erasure",
            name="row",
            field=models.BigIntegerField(null=True),
        ),
    ]
