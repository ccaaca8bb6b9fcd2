from django.apps.registry import Apps
from django.db import migrations


def copy_from_uploads(apps: Apps, schema_editor: object) -> None:
    for dataset in apps.get_model("datasets", "Dataset").objects.select_related("upload").iterator():
        upload = dataset.upload
        dataset.source_table_file = dataset.table_file = upload.table_file.name
        dataset.rows, dataset.columns, dataset.first_rows = upload.rows, upload.columns, upload.first_rows
        dataset.save()


class Migration(migrations.Migration):
    dependencies = [("datasets", "0002_views_and_steps")]
    operations = [migrations.RunPython(copy_from_uploads)]
