"""Which figures a viewer does not get: those of small cells, and those that would give one away by subtraction.

A total less all its parts but one is that part. So where the small parts together are still too few, the next smallest
is withheld with them. "Don't know" and "refused" single nobody out, and take no other part with them.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from samplestats.core.columns import Codes
from surveys.questionnaire.codebook import Entry
from surveys.questionnaire.models import Kind
from surveys.trends.query import Query
from surveys.trends.rows import Rows
from surveys.trends.selection import Mask, Selection


def withhold(estimates: list[dict[str, Any]], query: Query, selection: Selection, rows: Rows, fewest: int) -> None:
    """Mark each of `estimates`, which are in order of wave and group, as `withheld` or not."""
    groups = selection.answers.groups
    place = {None: 0} if groups is None else {code: at for at, code in enumerate(groups.categories)}
    for wave, of_wave in groupby(estimates, lambda row: row["wave"]):
        open_groups = _open_groups(query, selection, rows, wave, fewest)
        for group, found in groupby(of_wave, lambda row: row.get("group")):
            cells = list(found)
            shown = _open_cells(cells, query, fewest) if open_groups[place[group]] else [False] * len(cells)
            for cell, is_open in zip(cells, shown, strict=True):
                cell["withheld"] = not is_open


def _open(counts: Codes, telling: Mask, fewest: int) -> Mask:
    shown = counts >= fewest
    if 0 < counts[~shown & telling].sum() < fewest and (shown & telling).any():
        shown[np.where(shown & telling, counts, np.inf).argmin()] = False
    return shown


def _telling(entry: Entry | None, codes: Iterable[str]) -> Mask:
    return np.array([not entry or "mark" not in entry.choices.get(code, {}) for code in codes], bool)


def _open_groups(query: Query, selection: Selection, rows: Rows, wave: int, fewest: int) -> Mask:
    """A filter is judged as the split that it is a part of, with the other filters in place."""
    span, groups, filters = rows.series.spans[wave], selection.answers.groups, selection.filters
    size = 1 if groups is None else len(groups.categories)
    group = np.zeros(span.stop - span.start, np.intp) if groups is None else groups.codes[span].astype(np.intp)
    counted = selection.given[span] & (group >= 0) & (rows.series.waves[wave].design.weights > 0)
    counts = np.bincount(group[counted & selection.answers.answered[span]], minlength=size)
    shown = _open(counts, _telling(query.by, [""] if groups is None else groups.categories), fewest)
    for each in filters:
        codes, width = each.answers.codes[span], len(each.wanted)
        among = np.logical_and.reduce([counted, codes >= 0, *(f.kept[span] for f in filters if f is not each)])
        table = np.bincount(group[among] * width + codes[among], minlength=size * width).reshape(size, width)
        telling = _telling(each.entry, each.answers.categories)
        shown &= [each.for_viewers and (_open(n, telling, fewest) | (n == 0))[each.wanted].all() for n in table]
    return shown


def _open_cells(cells: Sequence[dict[str, Any]], query: Query, fewest: int) -> list[bool]:
    if query.statistic == "mean":
        return [True]
    # The size of an answer in the whole sample tells nothing of those who gave it. Within a group it does.
    if not (query.by or query.where):
        return [cell["count"] >= fewest for cell in cells]
    if query.question.kind == Kind.CHOICES:
        return [cell["count"] >= fewest and not 0 < cell["n"] - cell["count"] < fewest for cell in cells]
    counts = {cell["level"]: cell["count"] for cell in cells if cell["level"] not in query.nets}
    telling = _telling(query.question, counts)
    shown = dict(zip(counts, _open(np.array([*counts.values()]), telling, fewest).tolist(), strict=True))
    hidden = {code: n for (code, n), tells in zip(counts.items(), telling, strict=True) if tells and not shown[code]}
    for cell in cells[len(counts) :]:
        inside = sum(hidden.get(code, 0) for code in query.nets[cell["level"]])
        parts = (inside, sum(hidden.values()) - inside)
        shown[cell["level"]] = cell["count"] >= fewest and not any(0 < part < fewest for part in parts)
    return list(shown.values())
