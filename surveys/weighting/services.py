"""Setting a wave's targets, and seeing what they do."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa
from django.db import transaction
from django.db.models import F

from samplestats import InputError, Result
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from surveys.questionnaire.access import survey_to_edit
from surveys.questionnaire.codebook import codebook_of
from surveys.waves.access import wave_for
from surveys.waves.columns import column_name
from surveys.waves.models import Wave
from surveys.waves.snapshots import read_live
from surveys.weighting.applying import following_choices, scheme_of, weigh
from surveys.weighting.checking import Merges, Targets, scheme_from
from surveys.weighting.models import Weighting
from surveys.weighting.scheme import Scheme


@dataclass(frozen=True)
class Outcome:
    """What the targets in force do to the wave as it stands."""

    scheme: Scheme
    result: Result | None = None
    """From `survey_weights`."""
    problem: str = ""


def set_targets(
    *,
    wave_id: int,
    by: User,
    targets: Targets,
    merges: Merges | None = None,
    bounds: Sequence[float] | None = None,
    all_waves: bool = False,
) -> Weighting:
    """No targets take the weighting off. An open wave takes targets that its responses so far cannot meet."""
    wave = wave_for(by, wave_id, EDITORS)
    scheme = following_choices(scheme_from(codebook_of(wave.survey), targets, merges or {}, bounds))
    if not wave.is_open:
        weigh(rows_to_weigh(wave, [margin.variable for margin in scheme.margins]), scheme)
    with transaction.atomic():
        survey = survey_to_edit(by, wave.survey_id, lock=True)
        covered = list(survey.waves.order_by("pk")) if all_waves else [wave]
        changed = [each.pk for each in covered if scheme_of(each) != scheme]
        weighting = survey.weightings.create(wave=None if all_waves else wave, scheme=scheme.model_dump(), by=by)
        Wave.objects.filter(pk__in=changed).update(revision=F("revision") + 1)
        questions, scope = ", ".join(margin.name for margin in scheme.margins), "all" if all_waves else "this"
        trail.record("wave.targets_set", wave, by=by, team=survey.team_id, questions=questions, waves=scope)
    return weighting


def rows_to_weigh(wave: Wave, variable_ids: Sequence[int]) -> pa.Table:
    return read_live(wave, ["base_weight", "version", *map(column_name, variable_ids)])[1]


def outcome_of(wave: Wave) -> Outcome:
    scheme = scheme_of(wave)
    try:
        weighed = weigh(rows_to_weigh(wave, [margin.variable for margin in scheme.margins]), scheme)
    except InputError as error:
        return Outcome(scheme, problem=error.naming(f"The {error.parameter}"))
    return Outcome(scheme, weighed.result if weighed else None)
