"""A trend as one reader may see it."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from surveys.questionnaire.access import survey_to_read
from surveys.questionnaire.codebook import Codebook, Entry, codebook_of
from surveys.questionnaire.models import Survey
from surveys.trends.figures import Figures, Row, compute
from surveys.trends.models import CachedTrend
from surveys.trends.query import Query, has_trend, parse_query
from surveys.waves.access import waves_of
from surveys.waves.models import Wave

METHOD = 2
"""Raise it when a change to the code changes a figure, so that none is served from before."""
KEPT = timedelta(days=30)


@dataclass(frozen=True)
class Trend:
    query: Query
    waves: Sequence[Wave]
    estimates: list[Row]
    changes: list[Row]
    overall: list[Row]
    levels: list[str]
    groups: list[str]
    notes: list[str]


@dataclass(frozen=True)
class Reading:
    """A survey, opened by someone who may read it."""

    survey: Survey
    codebook: Codebook
    waves: list[Wave]
    editor: bool

    @property
    def questions(self) -> list[Entry]:
        return [entry for entry in self.codebook if has_trend(entry, editor=self.editor)]

    def may_offer(self, entry: Entry, code: str) -> bool:
        """Whether a menu may name this answer to the reader."""
        return self.editor or entry.is_worded(code) or entry.choices[code].get("n", 0) >= self.survey.smallest_cell

    def trend(self, *, waves: Sequence[Wave] | None = None, **asked: Any) -> Trend:
        """`asked` is what `parse_query` takes. The trend runs over all waves, unless some are given."""
        query = parse_query(self.codebook, editor=self.editor, **asked)
        waves = self.waves if waves is None else waves
        figures = self._figures(query, waves)
        estimates, changes, overall = figures["estimates"], figures["changes"], figures["overall"]
        notes = _design_notes(figures, waves)
        if not self.editor:
            estimates = [row for row in estimates if self._may_see(row, figures, "n")]
            changes, overall = (
                [row for row in rows if self._may_see(row, figures, "n_from", "n_to")] for rows in (changes, overall)
            )
            if len(estimates) < len(figures["estimates"]):
                notes.append(f"Figures that rest on fewer than {self.survey.smallest_cell} respondents are not shown.")
        levels, groups = ({row.get(key) for row in estimates} for key in ("level", "group"))
        return Trend(
            query=query,
            waves=waves,
            estimates=estimates,
            changes=changes,
            overall=overall,
            levels=[level for level in figures["levels"] if level in levels],
            groups=[group for group in figures["groups"] if group in groups],
            notes=notes,
        )

    def _may_see(self, row: Row, figures: Figures, *counts: str) -> bool:
        rare = figures["rare"]
        if row.get("level") in rare.get("answer", ()) or row.get("group") in rare.get("group", ()):
            return False
        return all(row[count] >= self.survey.smallest_cell for count in counts)

    def _figures(self, query: Query, waves: Sequence[Wave]) -> Figures:
        asked = _digest(query.key, [wave.pk for wave in waves])
        states = [(wave.revision, wave.continues_id) for wave in waves]
        basis = _digest(METHOD, states, self.codebook.versions, self.survey.smallest_cell)
        cached = CachedTrend.objects.filter(survey=self.survey)
        if stored := cached.filter(asked=asked, basis=basis).values_list("figures", flat=True).first():
            found: Figures = json.loads(stored)
            return found
        figures = compute(query, waves, smallest_cell=self.survey.smallest_cell)
        row = CachedTrend(survey=self.survey, asked=asked, basis=basis, figures=json.dumps(figures))
        with transaction.atomic():
            cached.filter(Q(asked=asked) | Q(computed_at__lt=timezone.now() - KEPT)).delete()
            cached.bulk_create([row], ignore_conflicts=True)
        return figures


def read_survey(by: User, survey_id: int) -> Reading:
    survey = survey_to_read(by, survey_id)
    # The waves are read first: an import that finishes in between adds only questions that no wave has yet.
    waves = waves_of(survey)
    return Reading(survey, codebook_of(survey), waves, editor=by.role_in(survey.team_id) in EDITORS)


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()


def _design_notes(figures: Figures, waves: Sequence[Wave]) -> list[str]:
    asked = sorted({row["wave"] for row in figures["estimates"]})
    notes = []
    if lone := [waves[at].name for at in asked if figures["lone_strata"][at] and waves[at].counted > 1]:
        notes.append(
            f"A stratum has a single cluster in {', '.join(lone)}. Its variance is taken around the overall mean, "
            "a conservative rule that tends to widen the intervals."
        )
    if still_open := [waves[at].name for at in asked if waves[at].is_open]:
        notes.append(f"Figures for {', '.join(still_open)} are provisional: responses are still coming in.")
    return notes
