import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("qc_trends", "0002_exact_edges"),
        ("uploads", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="study",
            name="replacement",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="uploads.upload"
            ),
        ),
    ]
