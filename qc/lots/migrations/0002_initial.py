import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("catalog", "0001_initial"),
        ("jobs", "0001_initial"),
        ("lots", "0001_initial"),
        ("plans", "0001_initial"),
        ("uploads", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="inspection",
            name="table",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="plans.limitstable"
            ),
        ),
        migrations.AddField(
            model_name="inspection",
            name="version",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="inspections",
                to="plans.planversion",
            ),
        ),
        migrations.AddField(
            model_name="item",
            name="by",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="correction",
            name="item",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="corrections", to="lots.item"
            ),
        ),
        migrations.AddField(
            model_name="lot",
            name="opened_by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="lot",
            name="part",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="lots", to="catalog.part"
            ),
        ),
        migrations.AddField(
            model_name="lot",
            name="resubmits",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="resubmissions", to="lots.lot"
            ),
        ),
        migrations.AddField(
            model_name="lot",
            name="supplier",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="lots", to="catalog.supplier"
            ),
        ),
        migrations.AddField(
            model_name="lot",
            name="team",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="lots", to="accounts.team"
            ),
        ),
        migrations.AddField(
            model_name="item",
            name="lot",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="items", to="lots.lot"
            ),
        ),
        migrations.AddField(
            model_name="inspection",
            name="lot",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="inspections", to="lots.lot"
            ),
        ),
        migrations.AddField(
            model_name="disposition",
            name="lot",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="dispositions", to="lots.lot"
            ),
        ),
        migrations.AddField(
            model_name="defecttally",
            name="lot",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="tallies", to="lots.lot"
            ),
        ),
        migrations.AddField(
            model_name="correction",
            name="lot",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="corrections", to="lots.lot"
            ),
        ),
        migrations.AddField(
            model_name="lotimport",
            name="job",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="jobs.job"
            ),
        ),
        migrations.AddField(
            model_name="lotimport",
            name="plan",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="plans.plan"
            ),
        ),
        migrations.AddField(
            model_name="lotimport",
            name="team",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="accounts.team"),
        ),
        migrations.AddField(
            model_name="lotimport",
            name="upload",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="uploads.upload"),
        ),
        migrations.AddField(
            model_name="lot",
            name="source",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="lots", to="lots.lotimport"
            ),
        ),
        migrations.AddField(
            model_name="restart",
            name="by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="restart",
            name="part",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="catalog.part"),
        ),
        migrations.AddField(
            model_name="restart",
            name="supplier",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="catalog.supplier"
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(fields=("lot", "key"), name="one_item_per_key"),
        ),
        migrations.AddConstraint(
            model_name="defecttally",
            constraint=models.UniqueConstraint(fields=("lot", "name", "severity"), name="one_tally_per_name"),
        ),
        migrations.AddIndex(
            model_name="lot",
            index=models.Index(fields=["team", "status"], name="lots_by_status"),
        ),
        migrations.AddIndex(
            model_name="lot",
            index=models.Index(fields=["team", "decided_at"], name="lots_by_date"),
        ),
        migrations.AddIndex(
            model_name="lot",
            index=models.Index(fields=["team", "code_key"], name="lots_by_code"),
        ),
        migrations.AddConstraint(
            model_name="lot",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status__in", ["cancelled", "importing"]), _negated=True),
                fields=("part", "supplier", "code_key", "attempt"),
                name="one_lot_per_code",
            ),
        ),
    ]
