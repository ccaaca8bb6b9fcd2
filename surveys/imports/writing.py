"""Writing an import's hidden rows. No transaction holds more than one batch."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from django.db import connection
from django.utils import timezone

from samplestats.core.progress import report
from samplewise.jobs.claim import Claim
from surveys.imports.inserting import insert, last_ids
from surveys.imports.models import Import
from surveys.imports.questions import Column
from surveys.imports.sample import Rows, Sample
from surveys.interviews.models import Response, Revision
from surveys.waves.columns import IDS, asked_name, column_name, column_of
from surveys.waves.designs import new_design
from surveys.waves.models import Case, Respondent, Wave
from surveys.waves.snapshots import new_snapshot
from surveys.weighting.applying import scheme_of

BATCH = 2_000
_DESIGN = {"weights": "weight", "strata": "stratum", "clusters": "cluster"}


class Writer:
    def __init__(self, claim: Claim, batch: Import, sample: Sample, columns: Sequence[Column]) -> None:
        self.claim, self.batch, self.sample = claim, batch, sample
        self.columns = [(column, _json_members(column), _snapshot_values(column)) for column in columns]
        self.now = connection.ops.adapt_datetimefield_value(timezone.now())
        self.written = 0
        design = sample.frame[[role for role in _DESIGN if role in sample.columns]]
        self.units = {
            _DESIGN[str(role)]: pa.array(cells if role == "weights" else cells.astype(str))
            for role, cells in design.items()
        }
        self.scheme = scheme_of(Wave(survey=batch.survey))  # A new wave has no targets of its own.

    def write_wave(self, wave: Wave, rows: Rows, respondents: dict[str, int]) -> None:
        """`respondents` has the ids of those known by their codes, and gains the new ones."""
        # A column that is blank throughout a wave was not asked in it.
        asked = [each for each in self.columns if (each[0].positions[rows] >= 0).any()]
        ids: dict[str, list[int | None]] = {name: [] for name in IDS}
        for start in range(0, len(rows), BATCH):
            part = rows[start : start + BATCH]
            members = [texts.take(column.positions[part] % len(texts)) for column, texts, _ in asked]
            inner = pc.binary_join_element_wise(*members, ",") if members else pa.repeat("", len(part))
            documents = pc.binary_join_element_wise("{", inner, "}", "").to_numpy(zero_copy_only=False).tolist()
            facts = {role: self._texts(role, part) for role in ("respondent", "mode", "date")}
            with self.claim.writing():
                self._write_batch(wave, documents, facts, respondents, ids)
            self.written += len(part)
            report(self.written / len(self.sample.frame), f"Storing wave {wave.name}")
        answers = {
            column_name(column.question.variable_id): values.take(column.positions[rows] % len(values))
            for column, _, values in asked
        }
        everyone = pa.repeat(True, len(rows))
        answers |= {asked_name(column.question.variable_id): everyone for column, _, _ in asked}
        modes = pa.array(self._texts("mode", rows) or [""] * len(rows), pa.string()).fill_null("")
        answers |= {"revision": pa.repeat(1, len(rows)), "mode": modes}
        self._write_files(wave, rows, {name: pa.array(each, pa.int64()) for name, each in ids.items()} | answers)

    def _texts(self, role: str, rows: Rows) -> list[str | None]:
        if role not in self.sample.frame:
            return []
        cells = self.sample.frame[role].iloc[rows]
        texts = cells.dt.strftime("%Y-%m-%d") if role == "date" else cells
        return [text if isinstance(text, str) else None for text in texts.tolist()]

    def _write_batch(
        self,
        wave: Wave,
        documents: list[str],
        facts: Mapping[str, list[Any]],
        respondents: dict[str, int],
        ids: dict[str, list[int | None]],
    ) -> None:
        count = len(documents)
        people: list[int | None] = [None] * count
        cases = people
        if codes := facts["respondent"]:
            new = [code for code in codes if code not in respondents]
            insert(Respondent, survey_id=[wave.survey_id] * len(new), batch_id=self.batch.pk)
            respondents.update(zip(new, last_ids(Respondent.objects.filter(batch=self.batch), len(new)), strict=True))
            people = [respondents[code] for code in codes]
            insert(Case, wave_id=wave.pk, respondent_id=people, code=codes)
            case_of = dict(Case.objects.filter(wave=wave, code__in=codes).values_list("code", "pk"))
            cases = [case_of[code] for code in codes]
        insert(
            Response,
            wave_id=wave.pk,
            version_id=wave.version_id,
            batch_id=self.batch.pk,
            case_id=cases,
            status=Response.Status.COMPLETE.value,
            revision=1,
            mode=[mode or "" for mode in facts["mode"]] or "",
            interviewed_on=facts["date"] or None,
            received_at=self.now,
        )
        responses = last_ids(Response.objects.filter(wave=wave), count)
        insert(Revision, response_id=responses, number=1, answers=documents, created_at=self.now)
        made: list[Sequence[int | None]] = [responses, [wave.version_id] * count, cases, people]
        for name, values in zip(IDS, made, strict=True):
            ids[name].extend(values)

    def _write_files(self, wave: Wave, rows: Rows, columns: Mapping[str, pa.Array]) -> None:
        sources = {name: self.sample.columns[role] for role, name in _DESIGN.items() if role in self.sample.columns}
        units = pa.table(
            {"response": columns["response"]} | {name: each.take(rows) for name, each in self.units.items()}
        )
        made = [
            new_snapshot(wave, pa.table(dict(columns)), units, self.scheme),
            new_design(wave, units, sources, number=1, by=self.claim.job.by),
        ]
        with self.claim.writing():
            for row in made:
                row.save()


def _json_members(column: Column) -> pa.Array:
    """Each different answer as it stands in a document, so that none is encoded twice."""
    key = json.dumps(column.question.name)
    texts = (repr(answer) if type(answer) in (int, float) else json.dumps(answer) for answer in column.answers)
    return pa.array([f"{key}:{text}" for text in texts], pa.string())


def _snapshot_values(column: Column) -> pa.Array:
    return column_of(column.answers, column.kind, column.question.missing_codes)
