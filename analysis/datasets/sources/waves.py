"""A survey's waves as one table: the responses, weights and design that its figures rest on."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from django.db.models import Max
from django.urls import reverse
from pandas.api.extensions import ExtensionArray
from pydantic import BaseModel

from analysis.datasets.design import SurveyDesign
from samplestats import InputError
from samplestats.core.columns import level_text
from samplestats.core.parameters import suggest
from samplewise.errors import Conflict
from samplewise.tables import Table
from samplewise.tables.frames import to_frame
from surveys.exports.gathering import gather
from surveys.exports.labelled import codes_of
from surveys.exports.names import ANY
from surveys.exports.plan import Column, meanings, plan_tables
from surveys.exports.plan import Table as Plan
from surveys.exports.scratch import Scratch
from surveys.questionnaire.models import Kind, Survey
from surveys.waves.access import waves_of
from surveys.waves.columns import labels_in, margin_name
from surveys.waves.models import Wave
from surveys.waves.snapshots import read_snapshots

_LEFT_OUT = {"case_code"}
"""A team's own id for someone may well be their e-mail address or phone number."""


class WavesView(BaseModel):
    kind: Literal["survey"] = "survey"
    survey: int
    waves: list[int] = []
    """None named means all, later ones included."""
    repeat: str = ""
    """The repeat whose rows it has, each with its response's columns. Blank for a row per response."""

    def _survey(self, team_id: int) -> Survey:
        if (survey := Survey.objects.filter(team=team_id, pk=self.survey).first()) is None:
            raise InputError("survey", f"is {self.survey}, which is not the id of one of this team's surveys.")
        return survey

    def _waves(self, survey: Survey) -> list[Wave]:
        return [wave for wave in waves_of(survey) if not self.waves or wave.pk in self.waves]

    def _plans(self, survey: Survey) -> list[Plan]:
        """The responses' table, and the repeat's if there is one."""
        responses, *repeats = plan_tables(survey, ANY, contacts=False, waves=self._waves(survey))
        names = [plan.path[-1] for plan in repeats]
        if self.repeat and self.repeat not in names:
            raise InputError("repeat", f'"{self.repeat}" is not a repeat of this survey. {suggest(self.repeat, names)}')
        return [responses, repeats[names.index(self.repeat)]] if self.repeat else [responses]

    def check(self, team_id: int) -> None:
        if self.repeat:
            self._plans(self._survey(team_id))
        if unknown := set(self.waves) - {wave.pk for wave in self._waves(self._survey(team_id))}:
            raise InputError("waves", f"names {min(unknown)}, which is not the id of a wave of this survey.")

    def title(self, team_id: int) -> str:
        survey = self._survey(team_id)
        names = [wave.name for wave in self._waves(survey)]
        which = "all waves" if not self.waves else ", ".join(names) if len(names) < 4 else f"{len(names)} waves"
        return f"{survey.name}: {which}" + (f", rows of {self.repeat}" if self.repeat else "")

    def link(self) -> str:
        return (
            reverse("surveys:wave", args=self.waves) if len(self.waves) == 1 else Survey(self.survey).get_absolute_url()
        )

    def standing(self, team_id: int) -> object:
        """A released wave's figures move only with another release, or an erasure."""
        survey = self._survey(team_id)
        return survey.versions.aggregate(Max("number")), [
            (
                wave.pk,
                wave.name,
                wave.sample_id,
                wave.purges,
                wave.releases_made,
                not wave.releases_made and wave.revision,
            )
            for wave in self._waves(survey)
        ]

    def erasures(self, *, lock: bool = False) -> int:
        waves = Wave.objects.filter(survey=self.survey).order_by("pk")
        return sum((waves.select_for_update(no_key=True) if lock else waves).values_list("purges", flat=True))

    def read(self, team_id: int) -> tuple[Table, SurveyDesign]:
        waves = self._waves(survey := self._survey(team_id))
        plan, *inner = self._plans(survey)
        plan.columns = [each for each in plan.columns if not (each.role == "fact" and each.source in _LEFT_OUT)]
        stored, *rows = _gathered(waves, [plan, *inner])
        if not len(stored):
            raise Conflict(f"{self.title(team_id)} has no responses that count yet.")
        if inner:
            stored = _join(plan, stored, inner[0], rows[0])
        facts = {column.source: column.name for column in plan.columns if column.role == "fact"}
        table = _labelled(stored, plan.columns)
        numbers = dict(survey.versions.values_list("pk", "number"))
        for column in plan.columns:
            if column.role == "answer" and column.kind in (Kind.CHOICE, Kind.NUMBER):
                _blank_non_answers(table, column, table.frame[facts["version"]], numbers)
        answered = set(stored[facts["wave"]].unique().to_pylist())
        design = _design(table, facts, [wave for wave in waves if wave.name in answered], self.repeat)
        answers = [column.name for column in plan.columns if column.role != "fact"]
        # The questions come first, and what was neither asked nor recorded is left out.
        names = dict.fromkeys([facts["response_id"], facts["wave"], *answers, *table.frame.columns])
        frame = table.frame[[name for name in names if table.frame[name].notna().any()]]
        return Table(frame, table.labels, table.value_labels, table.missing_codes), design


def repeats_of(survey: Survey) -> list[str]:
    return [plan.path[-1] for plan in plan_tables(survey, ANY, contacts=False)[1:]]


def _gathered(waves: Sequence[Wave], plans: Sequence[Plan]) -> list[pa.Table]:
    with TemporaryDirectory() as folder:
        with ExitStack() as files:
            scratch = {plan: files.enter_context(closing(Scratch(plan, Path(folder), dates=True))) for plan in plans}
            for plan, cells in gather(waves, plans) if waves else ():
                scratch[plan].add(cells)
        return [pa.concat_tables(each.parts()) for each in scratch.values()]


def _join(plan: Plan, responses: pa.Table, repeat: Plan, rows: pa.Table) -> pa.Table:
    """Adds the repeat's columns to `plan`. A response without rows keeps one, so that it stays in the design."""
    ids = [pd.DataFrame({"id": each[0].to_numpy(), "at": np.arange(len(each))}) for each in (responses, rows)]
    pairs = ids[0].merge(ids[1], on="id", how="left")
    joined, rows = responses.take(pairs["at_x"].to_numpy()), rows.take(pa.array(pairs["at_y"].astype("Int64")))
    names = ANY.unique([column.name for column in [*plan.columns, *repeat.columns[1:]]])[len(plan.columns) :]
    for column, name in zip(repeat.columns[1:], names, strict=True):
        joined, column.name = joined.append_column(name, rows[column.name]), name
    plan.columns[1:1] = repeat.columns[1:]
    return joined


def _labelled(stored: pa.Table, columns: Sequence[Column]) -> Table:
    arrays = {name: stored[name] for name in stored.column_names}
    for column in columns:
        if arrays[column.name].type == pa.date32() or (column.role, column.source) == ("fact", "received_at"):
            arrays[column.name] = arrays[column.name].cast(pa.timestamp("us"))
    table = Table(to_frame(arrays), labels={column.name: column.label for column in columns if column.label})
    for column in columns:
        if column.role == "fact" and column.source == "received_at":
            table.frame[column.name] = table.frame[column.name].dt.tz_localize("UTC")
        labels, missing = codes_of(column, stored[column.name].type)
        table.value_labels.update({column.name: labels} if labels else {})
        table.missing_codes.update({column.name: missing} if missing else {})
    return table


def _blank_non_answers(
    table: Table, column: Column, versions: "pd.Series[int]", numbers: dict[int, int | None]
) -> None:
    """By each row's own version. A "don't know" that is one in all versions stays, as a code that no mean takes in."""
    cells, kept = table.frame[column.name], set(column.missing if column.kind == Kind.CHOICE else ())
    for version, question in column.asked.items():
        none = column.as_written(question, meanings(question)).keys() - kept
        none |= column.as_written(question, dict.fromkeys(question.missing_codes, "")).keys()
        if none and (codes := [code for code in cells.dropna().unique().tolist() if level_text(code) in none]):
            cells = cells.astype("Int64") if cells.dtype.kind == "i" else cells
            cells = cells.mask(cells.isin(codes) & (versions == numbers[version]))
    table.frame[column.name] = cells
    if column.kind == Kind.NUMBER:
        table.missing_codes.pop(column.name, None)
        table.value_labels.pop(column.name, None)


def _added(table: Table, name: str, label: str, cells: ExtensionArray) -> str:
    name = ANY.unique([*table.frame.columns, name])[-1]
    table.frame[name], table.labels[name] = cells, label
    return name


def _design(table: Table, facts: dict[str, str], waves: Sequence[Wave], repeat: str) -> SurveyDesign:
    """Adds the columns that the design needs beyond an export's."""
    frame, several = table.frame, len(waves) > 1
    for name in (facts["wave"], facts["sample"]):
        frame[name] = pd.Categorical(frame[name], frame[name].unique(), ordered=True)
    design = SurveyDesign(
        response=facts["response_id"],
        weight=facts["weight"],
        base_weight=facts["base_weight"],
        wave=facts["wave"] if several else "",
        sample=facts["sample"] if len({wave.sample_id for wave in waves}) > 1 else "",
        weighted=frame[facts["weight"]].nunique() > 1,
    )
    if frame[facts["stratum"]].notna().any():
        design.stratum = facts["stratum"]
        frame[design.stratum] = frame[design.stratum].fillna("(none)")
    clusters, people = frame[facts["cluster"]], frame[facts["respondent_id"]]
    if clusters.notna().all():
        design.unit = facts["cluster"]
    elif repeat or clusters.notna().any() or people.dropna().duplicated().any():
        units = clusters.fillna("respondent " + people.astype(str)).fillna(
            "response " + frame[design.response].astype(str)
        )
        design.unit = _added(table, "sampling_unit", "The cluster, or else the respondent", units.array)
    if any(wave.opt_in for wave in waves):
        design.notes.append(
            "Respondents chose to take part, so the intervals rest on a model and not on random selection."
        )
    if repeat:
        design.row = _added(table, "row_number", "Number of the row", pd.array(np.arange(len(frame)) + 1))
        design.notes.append(
            f"Each row of {repeat} has its response's final weight. A response's own answers count once for each row."
        )
    else:
        _add_targets(table, design, waves)
    return design


def _add_targets(table: Table, design: SurveyDesign, waves: Sequence[Wave]) -> None:
    snapshots = read_snapshots(waves, ["response"])
    first = snapshots[0][0]
    design.notes += [
        f"{wave.name} is not weighted to its targets. {facts.problem}"
        for wave, (facts, _) in zip(waves, snapshots, strict=True)
        if facts.problem
    ]
    if any((facts.targets, facts.scheme.bounds) != (first.targets, first.scheme.bounds) for facts, _ in snapshots):
        design.notes.append(
            "The waves were weighted to different targets, so their weights are taken as given: the estimates are "
            "the survey's own, but the standard errors differ. A view of one wave gives the same ones."
        )
        return
    rows = pa.concat_tables([part for _, part in snapshots])
    for margin in first.weighted_to:
        categories = pd.Series(labels_in(rows, margin_name(margin.variable)), rows["response"].to_numpy()).astype(str)
        cells = categories.reindex(table.frame[design.response]).array
        name = _added(table, f"{margin.name}_weighting", f"Category of {margin.name} that it was weighted in", cells)
        design.targets[name], design.bounds = first.targets[margin_name(margin.variable)], first.scheme.bounds
