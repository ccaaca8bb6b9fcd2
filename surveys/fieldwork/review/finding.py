"""Putting a wave's responses to the library's four checks, and wording the evidence."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from samplestats.core.columns import Codes
from samplestats.core.display import percent
from samplestats.core.progress import stage
from samplestats.surveys.field import duplicates, interviewers, speeding, straight_lining
from surveys.fieldwork.coding.results import asked_questions
from surveys.fieldwork.review.models import Flag
from surveys.interviews.services import PAPER
from surveys.questionnaire.codebook import Entry
from surveys.questionnaire.models import Kind
from surveys.waves.columns import column_name, labels_in
from surveys.waves.models import Wave
from surveys.waves.snapshots import read_live

MOST_CHECKED = 100_000
_MOST_CHOICES, _MOST_TOLD = 30, 3


class Search:
    """Gives unsaved flags for the responses that count, and gathers `notes` on what it could not check."""

    def __init__(self, wave: Wave) -> None:
        self.wave, self.notes = wave, list[str]()
        entries = asked_questions(wave.survey)
        table = read_live(wave, ["response", *(column_name(entry.variable_id) for entry in entries)])[1]
        if len(table) > MOST_CHECKED:
            self.notes.append(f"Only the latest {MOST_CHECKED:,} responses were checked.")
        self.table = table.slice(max(len(table) - MOST_CHECKED, 0))
        self.entries = [entry for entry in entries if column_name(entry.variable_id) in table.column_names]
        self.ids: list[int] = self.table["response"].to_pylist()
        self.codes = self._matrix([self._levels(entry) for entry in self.entries])
        own = wave.responses.filter(batch=None).values_list("pk", "by", "mode", "paradata")
        rows = [(pk, by, mode, _seconds(paradata or {})) for pk, by, mode, paradata in own.iterator()]
        facts = pd.DataFrame(rows, columns=["id", "by", "mode", "seconds"]).astype({"seconds": float})
        self.facts = facts.set_index("id").reindex(self.ids).reset_index(drop=True)

    def flags(self) -> list[Flag]:
        return [*self._speeding(), *self._straight_lining(), *self._duplicates(), *self._interviewers()]

    def _levels(self, entry: Entry) -> Codes:
        """For a single choice, its place among the choices."""
        name = column_name(entry.variable_id)
        if self.table[name].type == pa.float64():
            return np.asarray(pd.factorize(self.table[name].to_numpy())[0], np.intp)
        labels = labels_in(self.table, name)
        return (labels.set_categories(list(entry.choices)) if entry.kind == Kind.CHOICE else labels).codes.astype(
            np.intp
        )

    def _matrix(self, columns: list[Codes]) -> Codes:
        return np.array(columns, dtype=np.intp).reshape(len(columns), len(self.ids)).T

    def _flag(self, kind: Flag.Kind, row: int, evidence: str, twin: int | None = None) -> Flag:
        return Flag(wave=self.wave, kind=kind, response_id=self.ids[row], twin_id=twin, evidence=evidence)

    def _speeding(self) -> Iterator[Flag]:
        answered, seconds = (self.codes >= 0).sum(axis=1).astype(float), self.facts["seconds"].to_numpy()
        timed = self.facts[(self.facts["mode"] != PAPER) & (seconds >= 0)]
        modes = [each.index.to_numpy() for _, each in timed.groupby("mode")]
        if all(len(rows) < speeding.FEWEST for rows in modes):
            self.notes.append(f"Speeding needs {speeding.FEWEST} timed interviews in one mode.")
        for rows in modes:
            for at, usual in speeding.speeders(seconds[rows], answered[rows]).items():
                row = rows[at]
                took = f"It took {_duration(seconds[row])} for {answered[row]:.0f} answers"
                yield self._flag(Flag.Kind.SPEEDING, row, f"{took}, which usually take {_duration(usual)}.")

    def _straight_lining(self) -> Iterator[Flag]:
        scales = defaultdict(list)
        for at, entry in enumerate(self.entries):
            if entry.kind == Kind.CHOICE and len(entry.choices) >= 3:
                scales[tuple(map(entry.label_of, entry.choices))].append(at)
        sets = {labels: each for labels, each in scales.items() if len(each) >= straight_lining.FEWEST_ITEMS}
        if not sets:
            self.notes.append(f"Straight-lining needs {straight_lining.FEWEST_ITEMS} questions with the same choices.")
        for labels, columns in sets.items():
            codes = self.codes[:, columns]
            for row, chance in straight_lining.straight_liners(codes).items():
                rarity = f"about 1 in {float(f'{1 / chance:.1g}'):,.0f}" if chance > 1e-5 else "under 1 in 100,000"
                evidence = (
                    f"It answers “{labels[codes[row].max()]}” to all {(codes[row] >= 0).sum()} questions on that "
                    f"scale. Judging by the others, {rarity} would."
                )
                yield self._flag(Flag.Kind.STRAIGHT_LINING, row, evidence)

    def _duplicates(self) -> Iterator[Flag]:
        if len(self.entries) < duplicates.FEWEST_ANSWERS:
            self.notes.append(f"Near-duplicates need {duplicates.FEWEST_ANSWERS} questions.")
        with stage(0.2, 0.9, "Looking for near-duplicates"):
            twins = duplicates.near_duplicates(self.codes)
        for row, twin in twins.items():
            evidence = f"{twin.same} of {twin.compared} answers are the same as in response {self.ids[twin.row]}."
            yield self._flag(Flag.Kind.NEAR_DUPLICATE, row, evidence, self.ids[twin.row])

    def _interviewers(self) -> Iterator[Flag]:
        who, users = pd.factorize(self.facts["by"])
        if (np.bincount(who[who >= 0]) >= interviewers.FEWEST_ANSWERS).sum() < interviewers.FEWEST_INTERVIEWERS:
            self.notes.append(
                f"Comparing interviewers needs {interviewers.FEWEST_INTERVIEWERS} of them with "
                f"{interviewers.FEWEST_ANSWERS} interviews each."
            )
        columns = [
            at
            for at, entry in enumerate(self.entries)
            if entry.kind == Kind.CHOICE and len(entry.choices) <= _MOST_CHOICES
        ]
        told = defaultdict(list)
        for each in interviewers.departures(self.codes[:, columns], who):
            entry = self.entries[columns[each.question]]
            answer = entry.label_of(list(entry.choices)[each.answer])
            told[int(users[each.interviewer])].append(
                f"{percent(each.share, 0)} of their {each.n:,} answer “{answer}” "
                f"to “{entry.title}”, against {percent(each.others_share, 0)} for the other interviewers."
            )
        for user, lines in told.items():
            evidence = "\n".join(lines[:_MOST_TOLD])
            yield Flag(wave=self.wave, kind=Flag.Kind.INTERVIEWER, interviewer_id=user, evidence=evidence)


def _seconds(paradata: Mapping[str, Any]) -> float | None:
    """By its pages on the web, and by its own stamps on a device."""
    if timings := paradata.get("timings"):
        return float(sum(timings.values()))
    with suppress(KeyError, ValueError, TypeError):
        return (datetime.fromisoformat(paradata["ended"]) - datetime.fromisoformat(paradata["started"])).total_seconds()
    return None


def _duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"
