from typing import Any

from django.db import migrations, models

# Their summaries, tables or charts held a minimum, a maximum or other single values that were not marked row-level.
METHODS = ("describe", "fit", "capability", "survival", "compare_groups", "anova")


def withhold(apps: Any, editor: Any) -> None:
    apps.get_model("runs", "Run").objects.filter(method__in=METHODS).exclude(result_file="").update(
        for_editors_alone=True
    )


class Migration(migrations.Migration):
    dependencies = [("runs", "0003_repeats_and_outcomes")]

    operations = [
        migrations.AddField("run", "for_editors_alone", models.BooleanField(db_default=False)),
        migrations.RunPython(withhold, migrations.RunPython.noop),
    ]
