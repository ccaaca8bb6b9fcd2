from django.db import migrations, models

import samplewise.links


class Migration(migrations.Migration):
    dependencies = [
        ("questionnaire", "0003_media"),
    ]

    operations = [
        migrations.AddField(
            model_name="survey",
            name="link_key",
            field=models.CharField(default=samplewise.links.new_secret, max_length=64),
        ),
    ]
