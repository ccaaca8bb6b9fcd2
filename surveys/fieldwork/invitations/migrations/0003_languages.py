from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("invitations", "0002_reminder_plans"),
    ]

    operations = [
        migrations.AddField(
            model_name="mailing",
            name="translations",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="reminderplan",
            name="translations",
            field=models.JSONField(default=dict),
        ),
    ]
