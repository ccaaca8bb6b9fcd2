"""Writing an import's hidden rows. No transaction holds more than one batch."""

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from django.db import connection
from django.db.models import Model, QuerySet
from django.utils import timezone

from samplestats.core.progress import report
from samplewise.jobs.claim import Claim
from surveys.imports.models import Import
from surveys.imports.questions import Column
from surveys.imports.sample import Rows, Sample
from surveys.interviews.models import Response, Revision
from surveys.waves.columns import IDS, asked_name, column_name, column_of
from surveys.waves.designs import new_design
from surveys.waves.models import Case, Respondent, Wave
from surveys.waves.snapshots import new_snapshot

BATCH = 2_000
_DESIGN = {"weights": "weight", "strata": "stratum", "clusters": "cluster"}


class Writer:
    def __init__(self, claim: Claim, batch: Import, sample: Sample, columns: Sequence[Column]) -> None:
        self.claim, self.batch, self.sample = claim, batch, sample
        self.columns = [(column, _json_members(column), _snapshot_values(column)) for column in columns]
        self.now = connection.ops.adapt_datetimefield_value(timezone.now())
        self.written = 0

    def write_wave(self, wave: Wave, rows: Rows, respondents: dict[str, int]) -> None:
        """`respondents` has the ids of those known by their codes, and gains the new ones."""
        # A column that is blank throughout a wave was not asked in it.
        asked = [each for each in self.columns if (each[0].positions[rows] >= 0).any()]
        ids: dict[str, list[int | None]] = {name: [] for name in IDS}
        for start in range(0, len(rows), BATCH):
            part = rows[start : start + BATCH]
            members = [texts[column.positions[part]].tolist() for column, texts, _ in asked]
            documents = [f"{{{','.join(row)}}}" for row in zip(*members, strict=True)] or ["{}"] * len(part)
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
        people: Sequence[int | None] = [None] * count
        cases = people
        if codes := facts["respondent"]:
            new = [code for code in codes if code not in respondents]
            _insert(Respondent, survey_id=[wave.survey_id] * len(new), batch_id=repeat(self.batch.pk))
            respondents.update(zip(new, _last_ids(Respondent.objects.filter(batch=self.batch), len(new)), strict=True))
            people = [respondents[code] for code in codes]
            _insert(Case, wave_id=repeat(wave.pk), respondent_id=people, code=codes)
            case_of = dict(Case.objects.filter(wave=wave, code__in=codes).values_list("code", "pk"))
            cases = [case_of[code] for code in codes]
        _insert(
            Response,
            wave_id=repeat(wave.pk),
            version_id=repeat(wave.version_id),
            batch_id=repeat(self.batch.pk),
            case_id=cases,
            status=repeat(Response.Status.COMPLETE.value),
            revision=repeat(1),
            mode=[mode or "" for mode in facts["mode"]] or repeat(""),
            interviewed_on=facts["date"] or repeat(None),
            received_at=repeat(self.now),
        )
        responses = _last_ids(Response.objects.filter(wave=wave), count)
        _insert(Revision, response_id=responses, number=repeat(1), answers=documents, created_at=repeat(self.now))
        for name, values in zip(IDS, (responses, [wave.version_id] * count, cases, people), strict=True):
            ids[name].extend(values)

    def _write_files(self, wave: Wave, rows: Rows, columns: Mapping[str, pa.Array]) -> None:
        sources = {name: self.sample.columns[role] for role, name in _DESIGN.items() if role in self.sample.columns}
        units = pd.DataFrame({"response": columns["response"].to_numpy()})
        for role, name in _DESIGN.items():
            if name in sources:
                units[name] = self.sample.frame[role].iloc[rows].astype(float if role == "weights" else str).array
        made = [new_snapshot(wave, columns, units), new_design(wave, units, sources, number=1, by=self.claim.job.by)]
        with self.claim.writing():
            for row in made:
                row.save()


def _json_members(column: Column) -> "np.ndarray[Any, Any]":
    """Each different answer as it stands in a document, so that none is encoded twice."""
    key = json.dumps(column.question.name)
    texts = (repr(answer) if type(answer) in (int, float) else json.dumps(answer) for answer in column.answers)
    return np.array([f"{key}:{text}" for text in texts], dtype=object)


def _snapshot_values(column: Column) -> pa.Array:
    return column_of(column.answers, column.kind, column.question.missing_codes)


def _insert(model: type[Model], **columns: Iterable[object]) -> None:
    """In SQL, since making model objects would take most of the time. The shortest column says how many rows."""
    names = ", ".join(map(connection.ops.quote_name, columns))
    sql = f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        cursor.executemany(sql, list(zip(*columns.values(), strict=False)))


def _last_ids(rows: QuerySet[Any], count: int) -> list[int]:
    """Of the rows just inserted, in their order. Nobody else adds to an import's rows, and ids only rise."""
    return list(rows.order_by("-pk").values_list("pk", flat=True)[:count])[::-1]
