"""Figures, computed once for each state of the waves."""

import hashlib
import json
from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from samplestats import InputError
from surveys.questionnaire.codebook import Codebook
from surveys.questionnaire.models import Survey
from surveys.trends.figures.computing import Figures, compute
from surveys.trends.figures.rows import rows_for
from surveys.trends.models import CachedTrend
from surveys.trends.query import Query
from surveys.waves.models import Release, Wave

METHOD = 8
"""Raise it when a change to the code changes a figure, so that none is served from before."""
KEPT = timedelta(days=30)
_AT_ONCE = 40


def figures_for(
    survey: Survey,
    codebook: Codebook,
    queries: Sequence[Query],
    waves: Sequence[Wave],
    release: Release | None,
    *,
    editor: bool,
) -> list[Figures | InputError]:
    """Unless they are for an editor, each estimate says whether it is `withheld`."""
    if not waves:
        return [Figures(waves=[], estimates=[], changes=[], steps=[], moves=[], test=None, levels=[], groups=[])] * len(
            queries
        )
    keys = [_digest(query.key, [wave.pk for wave in waves], release and release.pk, editor) for query in queries]
    states = [(wave.revision, wave.releases_made, wave.continues_id) for wave in waves]
    basis = _digest(METHOD, states, codebook.versions, survey.smallest_cell)
    cached = CachedTrend.objects.filter(survey=survey)
    stored = cached.filter(asked__in=keys, basis=basis).values_list("asked", "figures")
    found: dict[str, Figures | InputError] = {key: json.loads(text) for key, text in stored}
    missing = [(key, query) for key, query in zip(keys, queries, strict=True) if key not in found]
    new = {}
    for start in range(0, len(missing), _AT_ONCE):
        part = dict(missing[start : start + _AT_ONCE])
        rows = rows_for(list(part.values()), waves, release)
        for key, query in part.items():
            try:
                found[key] = compute(query, rows, smallest_cell=None if editor else survey.smallest_cell)
                new[key] = CachedTrend(survey=survey, asked=key, basis=basis, figures=json.dumps(found[key]))
            except InputError as error:
                found[key] = error
    if new:
        with transaction.atomic():
            cached.filter(Q(asked__in=new) | Q(computed_at__lt=timezone.now() - KEPT)).delete()
            cached.bulk_create(new.values(), ignore_conflicts=True)
    return [found[key] for key in keys]


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()
