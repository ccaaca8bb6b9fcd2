"""One wave's questions, each in total and for the groups of some others."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from samplestats import InputError
from samplestats.core.wording import p_text
from surveys.questionnaire.codebook import Entry
from surveys.questionnaire.models import Kind
from surveys.trends.figures.computing import Row
from surveys.trends.query import CODED, Statistic
from surveys.trends.services import Reading, Trend
from surveys.trends.wording import Words, told_apart
from surveys.waves.models import Release, Wave

MOST_SPLITS = 8
_GRADED = re.compile(
    r"\b(very|strongly|somewhat|fairly|quite|slightly|extremely|not at all|never|always|excellent|poor|badly|well"
    r"|(dis)?agree|(dis)?satisfied|(un)?likely)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Block:
    """The total, or one split, of a question: its shares and, for a number or a scale, its mean."""

    trends: list[Trend]

    @property
    def by(self) -> Entry | None:
        return self.trends[0].query.by

    @property
    def test(self) -> Row | None:
        return self.trends[0].test

    @property
    def verdict(self) -> str:
        if not self.test or (p_value := self.test["p_value"]) is None:
            return ""
        return f"{'Groups differ' if p_value < 0.05 else 'No clear difference'} ({p_text(p_value)})"

    @cached_property
    def columns(self) -> list[dict[str, Any]]:
        trend = self.trends[0]
        sizes = {row.get("group"): row["n"] for each in self.trends[::-1] for row in each.estimates}
        groups = dict.fromkeys(group for each in self.trends for group in each.groups)
        named = told_apart({group: Words(trend).group(group) for group in groups}) if self.by else {None: "All"}
        return [{"group": group, "label": label, "n": sizes.get(group, 0)} for group, label in named.items()]

    @cached_property
    def cells(self) -> dict[tuple[str | None, str | None], Row]:
        """By answer and group, with their figures also in words."""
        return {
            (row.get("level"), row.get("group")): row
            | {"value": words.value(row), "interval": words.interval(row), "mark": _mark(row)}
            for words in map(Words, self.trends)
            for row in words.trend.estimates
            if row["estimate"] is not None
        }


def _mark(row: Row) -> str:
    clear = row.get("p_adjusted") is not None and row["p_adjusted"] < 0.05
    return ("higher" if row["difference"] > 0 else "lower") if clear else ""


@dataclass(frozen=True)
class Table:
    name: str
    entry: Entry
    blocks: list[Block]
    """The total comes first."""

    @property
    def n(self) -> int:
        return int(self.blocks[0].columns[0]["n"])

    @property
    def asked(self) -> int:
        return self.blocks[0].trends[0].facts[0]["asked"]

    @cached_property
    def lines(self) -> list[dict[str, Any]]:
        query = self.blocks[0].trends[0].query
        return [
            {
                "level": level,
                "label": "Mean" if level is None else query.label_of(level),
                "summary": level is None or level in query.nets,
                "cells": [block.cells.get((level, each["group"])) for block in self.blocks for each in block.columns],
            }
            for level, _ in self.blocks[0].cells
        ]


def tabled_questions(reading: Reading) -> list[Entry]:
    return [entry for entry in reading.questions if entry.kind in CODED]


def tables_of(
    reading: Reading,
    wave: Wave,
    entries: Sequence[Entry],
    *,
    by: Sequence[str] = (),
    without_dont_know: bool = False,
    release: Release | None = None,
) -> list[Table]:
    """`reading` is as the wave asked it."""
    if len(by) > MOST_SPLITS:
        raise InputError("by", f"names {len(by)} questions, and a banner holds {MOST_SPLITS}.")
    splits = {name: reading.codebook.find(name, "by") for name in by}
    queries = {}
    for entry in entries:
        statistics: list[Statistic] = ["proportion", "mean"] if _is_scale(entry) else ["proportion"]
        for split in ["", *(name for name, each in splits.items() if each is not entry)]:
            for statistic in statistics:
                query = reading.query(
                    question=reading.name_of(entry), statistic=statistic, by=split, without_dont_know=without_dont_know
                )
                queries[entry.variable_id, split, statistic] = replace(query, contrasts=bool(split))
    blocks: dict[int, dict[str, Block]] = {entry.variable_id: {} for entry in entries}
    for (pk, split, _), trend in zip(queries, reading.trends([*queries.values()], [wave], release), strict=True):
        if trend and (not split or trend.groups):
            blocks[pk].setdefault(split, Block([])).trends.append(trend)
    return [
        Table(reading.name_of(entry), entry, list(found.values()))
        for entry in entries
        if "" in (found := blocks[entry.variable_id])
    ]


def _is_scale(entry: Entry) -> bool:
    """The codes of a list such as regions are numbers too, so a worded list has to read like a scale."""
    graded = sum(bool(_GRADED.search(choice["label"])) for choice in entry.choices.values())
    return entry.has_mean and (entry.kind == Kind.NUMBER or entry.is_bare_scale or graded >= 2)


def notes_of(tables: Sequence[Table]) -> list[str]:
    trends = (trend for table in tables for block in table.blocks for trend in block.trends)
    return list(dict.fromkeys(note for trend in trends for note in trend.notes))


def release_of(wave: Wave, number: int | None) -> Release | None:
    """An earlier release that is asked for by its number."""
    if number is None or (number == wave.releases_made and number):
        return None
    if not (release := wave.releases.filter(number=number).first()):
        raise InputError("release", f"is {number}, but {wave.name} has had {wave.releases_made}.")
    return release
