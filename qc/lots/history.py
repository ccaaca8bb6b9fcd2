"""All that is on record about a lot, read in a fixed number of queries."""

from django.db.models import Prefetch, prefetch_related_objects

from qc.lots.models import Correction, Disposition, Inspection, Lot


def load(lot: Lot) -> Lot:
    vars(lot).pop("tests", None)
    prefetch_related_objects(
        [lot],
        Prefetch("inspections", Inspection.objects.select_related("version__plan")),
        Prefetch("corrections", Correction.objects.select_related("item", "by", "reviewed_by")),
        Prefetch("dispositions", Disposition.objects.select_related("by", "signed_by")),
    )
    return lot
