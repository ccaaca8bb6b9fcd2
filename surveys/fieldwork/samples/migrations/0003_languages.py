from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("samples", "0002_contact_marks"),
    ]

    operations = [
        migrations.AddField(
            model_name="contact",
            name="language",
            field=models.TextField(blank=True, db_default=""),
        ),
    ]
