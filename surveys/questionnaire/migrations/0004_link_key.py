from django.db import migrations, models

import surveys.questionnaire.models


class Migration(migrations.Migration):
    dependencies = [
        ("questionnaire", "0003_media"),
    ]

    operations = [
        migrations.AddField(
            model_name="survey",
            name="link_key",
            field=models.CharField(default=surveys.questionnaire.models.new_link_key, max_length=64),
        ),
    ]
