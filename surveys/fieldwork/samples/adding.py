"""Adding a sample's cases to a wave, whether they were drawn or carried over."""

from collections.abc import Mapping
from uuid import uuid4

import pandas as pd
import pyarrow as pa
from django.db.models import Max

from samplestats.surveys.field.panels import pooled_weights
from samplewise.errors import Conflict
from surveys.fieldwork.samples.models import Sample, Selection
from surveys.imports.inserting import insert, last_ids
from surveys.waves.designs import design_of, new_design
from surveys.waves.models import Case, Wave

_BATCH = 2_000


def require_room_for_cases(wave: Wave) -> None:
    if not wave.is_open:
        raise Conflict(f"{wave.name} is closed. Reopen it, or open a new wave.")
    if wave.responses.counting().filter(case__selection=None).exists():
        raise Conflict(
            f"{wave.name} counts responses from outside any sample, which would have no base weight. "
            "Exclude them, or open a new wave."
        )


def add_cases(sample: Sample, members: pd.DataFrame, sources: Mapping[str, str]) -> None:
    """Store them, and put a design with all the wave's cases in force. The caller holds the wave's lock.

    `members` has `respondent_id`, `code`, and `Selection`'s columns with `groups` as JSON text.
    """
    for start in range(0, len(members), _BATCH):
        own = {str(name): cells.tolist() for name, cells in members.iloc[start : start + _BATCH].items()}
        insert(Case, wave_id=sample.wave_id, respondent_id=own.pop("respondent_id"), code=own.pop("code"))
        cases = last_ids(sample.wave.cases.all(), len(own["weight"]))
        insert(Selection, sample_id=sample.pk, case_id=cases, key=[uuid4().hex for _ in cases], **own)
    sample.size = len(members)
    sample.save(update_fields=["size", "population"])
    _pool_design(sample, sources)


def _pool_design(sample: Sample, sources: Mapping[str, str]) -> None:
    wave, names = sample.wave, ["case", "sample", "weight", "stratum", "cluster"]
    units = pd.DataFrame(Selection.objects.filter(sample__wave=wave).order_by("pk").values_list(*names), columns=names)
    units["weight"] = pooled_weights(units["weight"], units.pop("sample"))
    named = design.sources if (design := design_of(wave)) else {}
    called = {"weight": "base weight"}
    for name in ("stratum", "cluster"):
        if (labels := units.pop(name)).ne("").any():
            units[name], called[name] = labels.where(labels != ""), named.get(name) or sources.get(name) or "draw"
    number = wave.designs.aggregate(last=Max("number", default=0))["last"] + 1
    new_design(wave, pa.Table.from_pandas(units, preserve_index=False), called, number=number, by=sample.by).save()
    wave.touch()
