"""What differs between runs, and which model is best where they can be ranked."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

import pandas as pd
from django.utils import timezone
from django.utils.formats import date_format

import samplestats
from analysis.datasets.steps import read_step
from analysis.runs.access import run_to_edit
from analysis.runs.models import Run
from samplestats import InputError, Result
from samplestats.core.wording import listed
from samplestats.models.effects.ranking import RANKED_METHODS, rank_results
from samplewise.accounts.models import User
from samplewise.errors import Conflict
from samplewise.methods.forms import settings_in_words
from samplewise.methods.side_by_side import Block, side_by_side

MOST_COMPARED = 6


@dataclass(frozen=True)
class Difference:
    part: str
    """`input`, `settings` or `version`."""
    label: str
    values: list[str]


@dataclass(frozen=True)
class Comparison:
    runs: list[Run]
    summary: str
    differences: list[Difference]
    figures: list[Block]
    ranking: Result | None
    not_ranked: str
    """Why models have no ranking."""

    @property
    def letters(self) -> list[str]:
        return list(ascii_uppercase[: len(self.runs)])


def compare_runs(*, run_id: int, others: Sequence[int], by: User) -> Comparison:
    ids = sorted({run_id, *others})
    if not 2 <= len(ids) <= MOST_COMPARED:
        raise InputError("with", f"must name from 1 to {MOST_COMPARED - 1} other analyses.")
    runs, results = [run_to_edit(by, each) for each in ids], []
    if len({run.team_id for run in runs}) > 1:
        raise InputError("with", "names an analysis of another of your teams.")
    for run in runs:
        if (result := run.result(in_full=False)) is None:
            raise Conflict(f'"{run}" has no result to compare. Choose finished analyses.')
        results.append(result)
    differences = [
        *_differing("input", [_input(run) for run in runs]),
        *_differing("settings", [_settings(run) for run in runs]),
        *_differing("version", [{"Library version": run.library_version} for run in runs]),
    ]
    if not _on_one_table(runs) and not any(each.part == "input" for each in differences):
        taken = [date_format(timezone.localtime(run.frozen_at), "DATETIME_FORMAT") for run in runs]
        differences.insert(0, Difference("input", "Data as of", taken))
    summary = _summary(differences, results)
    return Comparison(runs, summary, differences, side_by_side(results), *_ranking(runs, results))


def _on_one_table(runs: Sequence[Run]) -> bool:
    return len({run.table_file.name for run in runs}) == 1


def _differing(part: str, described: Sequence[dict[str, str]]) -> list[Difference]:
    labels = dict.fromkeys(label for each in described for label in each)
    rows = [Difference(part, label, [each.get(label, "") for each in described]) for label in labels]
    return [row for row in rows if len(set(row.values)) > 1]


def _input(run: Run) -> dict[str, str]:
    if run.dataset is None:
        return {}
    steps = (f"{read_step(step)} {step.get('formula', '')}".strip() for step in json.loads(run.steps_json))
    return {"Data set": run.dataset.name, "Rows": f"{run.rows():,}", "Steps": "; ".join(steps)}


def _settings(run: Run) -> dict[str, str]:
    method = samplestats.find_method(run.method)
    settings = {"Method": method.title if method else run.method}
    if run.handling.unweighted:
        settings["Weights and design"] = "Left out"
    for label, value in settings_in_words(method, run.params) if method else ():
        settings[label] = f"{settings[label]}; {value}" if label in settings else value
    return settings


def _summary(differences: Sequence[Difference], results: Sequence[Result]) -> str:
    settings = [f"“{each.label}”" for each in differences if each.part == "settings"]
    parts = {"input": "data", "settings": "settings", "version": "library version"}
    changed = {each.part for each in differences}
    differ = [
        f"their settings ({listed(settings, 4)})" if part == "settings" else f"their {words}"
        for part, words in parts.items()
        if part in changed
    ]
    same = [words for part, words in parts.items() if part not in changed]
    sentences = [f"They differ in {listed(differ, 3)}."] if differ else []
    if same:
        sentences.append(f"They have the same {listed(same, 3)}.")
    if all(result.to_dict() == results[0].to_dict() for result in results[1:]):
        sentences.append("Their figures are the same.")
    return " ".join(sentences)


def _ranking(runs: Sequence[Run], results: Sequence[Result]) -> tuple[Result | None, str]:
    if not all(run.method in RANKED_METHODS for run in runs):
        return None, ""
    if not _on_one_table(runs):
        return None, "They ran on different data."

    def data() -> pd.DataFrame:
        frame = runs[0].data()
        assert frame is not None
        return frame

    try:
        return rank_results([(run.params, result) for run, result in zip(runs, results, strict=True)], data), ""
    except InputError as refusal:
        return None, refusal.problem
