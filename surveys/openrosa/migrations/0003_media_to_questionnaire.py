from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("openrosa", "0002_media")]

    operations = [
        migrations.SeparateDatabaseAndState(
            database_operations=[migrations.AlterModelTable("MediaFile", "questionnaire_mediafile")],
            state_operations=[migrations.DeleteModel("MediaFile")],
        )
    ]
