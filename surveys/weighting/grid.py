"""The targets as the page edits them: a grid for each weighting question, with what was typed kept as text."""

from dataclasses import dataclass, field
from itertools import zip_longest

import numpy as np
import pyarrow as pa
from django.http import QueryDict

from samplestats import InputError
from samplestats.core.columns import level_text
from surveys.questionnaire.codebook import Codebook, Entry
from surveys.questionnaire.models import Kind
from surveys.trends.figures.bands import in_bands
from surveys.waves.columns import column_name
from surveys.weighting.applying import categories_in
from surveys.weighting.checking import MOST_MARGINS, Merges, Targets, answer_to, weighting_question
from surveys.weighting.files import typed_number
from surveys.weighting.scheme import Margin, Scheme, Target

THIN = 20
_SPARE_RANGES = 2


@dataclass
class Line:
    answer: str
    target: str = ""
    merge_with: str = ""
    label: str = ""
    n: int = 0
    thin: bool = False


@dataclass
class Grid:
    name: str
    entry: Entry
    lines: list[Line] = field(default_factory=list)
    blank: int = 0
    """How many respondents fall in none of its lines."""

    @property
    def ranges(self) -> bool:
        return self.entry.kind == Kind.NUMBER

    def fill(self, table: pa.Table) -> None:
        """Add the answers that have no line yet, and count each line's respondents."""
        entry, typed, column = (
            self.entry,
            {line.answer: line for line in self.lines},
            column_name(self.entry.variable_id),
        )
        if not self.ranges:
            self.lines = [typed.get(code, Line(code)) for code in entry.choices]
        elif not self.lines and column in table.column_names:
            self.lines = [Line(label) for label in in_bands(table[column].to_numpy()).categories]
        each = [Target(answer=str(line.answer), label=str(at), target=0) for at, line in enumerate(self.lines)]
        margin = Margin(
            variable=entry.variable_id, name=self.name, ranges=self.ranges, targets=each, recoded=entry.recoded
        )
        found = categories_in(table, margin)
        self.blank, counts = int((found.codes < 0).sum()), np.bincount(found.codes + 1, minlength=len(each) + 1)[1:]
        sizes = {group[0].answer: int(n) for group, n in zip(margin.categories().values(), counts, strict=False)}
        merged = {answer for line in self.lines if line.merge_with for answer in (line.answer, line.merge_with)}
        for line in self.lines:
            line.label, line.n = entry.label_of(line.answer), sizes.get(line.answer, 0)
            line.thin = bool(line.target) and line.n < THIN and line.answer not in merged and len(table) > 0
        if self.ranges:
            self.lines += [Line("") for _ in range(_SPARE_RANGES if self.lines else 3 * _SPARE_RANGES)]


def new_grid(codebook: Codebook, name: str) -> Grid:
    entry = weighting_question(codebook, name)
    return Grid(codebook.references[entry.variable_id], entry)


def stored_grids(codebook: Codebook, scheme: Scheme) -> list[Grid]:
    entries = {entry.variable_id: entry for entry in codebook}
    return [
        Grid(codebook.references[margin.variable], entries[margin.variable], _lines(margin, entries[margin.variable]))
        for margin in scheme.margins
    ]


def _lines(margin: Margin, entry: Entry) -> list[Line]:
    """Under the codes that their choices have now."""
    moved = entry.moved_since(margin.labels)
    return [
        Line(moved.get(each.answer, each.answer), level_text(each.target), moved.get(each.merge_with, each.merge_with))
        for each in margin.targets
    ]


def uploaded_grids(codebook: Codebook, targets: Targets) -> list[Grid]:
    grids = [new_grid(codebook, name) for name in targets]
    for grid, numbers in zip(grids, targets.values(), strict=True):
        grid.lines = [Line(answer_to(grid.entry, text), f"{number:.12g}") for text, number in numbers.items()]
    return grids


def posted_grids(codebook: Codebook, data: QueryDict) -> list[Grid]:
    grids = [new_grid(codebook, name) for name in list(dict.fromkeys(data.getlist("question")))[: MOST_MARGINS + 1]]
    for grid in grids:
        cells = zip_longest(
            *(data.getlist(f"{part}:{grid.name}") for part in ("answer", "target", "merge")), fillvalue=""
        )
        grid.lines = [Line(answer.strip(), n.strip(), merge) for answer, n, merge in cells if (answer + n).strip()]
    return grids


def targets_in(grids: list[Grid]) -> tuple[Targets, Merges]:
    targets: dict[str, dict[str, float]] = {}
    for grid in grids:
        targets[grid.name] = {}
        for line in filter(lambda line: line.target, grid.lines):
            if (number := typed_number(line.target)) is None:
                raise InputError("targets", f'for {grid.name} include "{line.target[:30]}", which is not a number.')
            if line.answer in targets[grid.name]:
                raise InputError("targets", f'for {grid.name} name "{line.answer[:30]}" twice. Give it once.')
            targets[grid.name][line.answer] = number
    return targets, {g.name: {line.answer: line.merge_with for line in g.lines if line.merge_with} for g in grids}
