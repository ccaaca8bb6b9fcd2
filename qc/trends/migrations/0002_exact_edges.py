from typing import Any

from django.db import migrations, models


def mark(apps: Any, editor: Any) -> None:
    apps.get_model("qc_trends", "Study").objects.filter(method="capability").update(exact_edges=True)


class Migration(migrations.Migration):
    dependencies = [("qc_trends", "0001_initial")]

    operations = [
        migrations.AddField("study", "exact_edges", models.BooleanField(db_default=False)),
        migrations.RunPython(mark, migrations.RunPython.noop),
    ]
