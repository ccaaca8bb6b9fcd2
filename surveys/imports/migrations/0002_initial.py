import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("imports", "0001_initial"),
        ("questionnaire", "0001_initial"),
        ("uploads", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="import",
            name="survey",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="imports", to="questionnaire.survey"
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="upload",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="uploads.upload"),
        ),
    ]
