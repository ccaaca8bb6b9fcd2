"""What pages show of a table's columns. It is worked out once, when the table is stored."""

from dataclasses import replace
from typing import Any

import pandas as pd

from samplestats.core.columns import level_text
from samplestats.core.display import figure
from samplestats.preparing.bins import binned, scale_of
from samplewise.tables import Table
from samplewise.tables.censored import first_limit
from samplewise.tables.labels import in_words, words_for
from samplewise.uploads.summary import PREVIEW_ROWS, ColumnSummary, first_rows, summarise

BARS = 20


class ColumnProfile(ColumnSummary):
    """Its `levels` are labels, where it has them."""

    coded: bool
    """Whether every value has a label."""
    histogram: list[int]
    """The rows in each of a few equal ranges, or in each category."""
    span: list[str]
    """The least and the greatest number or date."""
    whole: bool
    """Whether it holds whole numbers, as ids do."""
    limit: str
    """A cell such as ">1200", if such cells keep it from being read as numbers."""


def profiles(table: Table) -> list[ColumnProfile]:
    frame, found = table.for_analysis(), []
    for summary in summarise(table):
        cells, words, levels = frame[summary["name"]], words_for(table, summary["name"]), summary["levels"]
        coded = bool(levels) and words.keys() >= set(levels or ())
        if coded and (labelled := in_words(table, summary["name"], cells)) is not None:
            cells = labelled
            summary["levels"] = list(labelled.cat.remove_unused_categories().cat.categories)
        elif levels:
            summary["levels"] = [words.get(level, level) for level in levels]
        is_id = summary["kind"] == "text" and len(cells) > BARS and cells.is_unique
        histogram = [] if is_id else binned(cells, BARS).counts().tolist()
        span, limit = _span(cells), first_limit(cells)
        whole = cells.dtype.kind in "iu" or (cells.dtype.kind == "f" and not (cells % 1 > 0).any())
        found.append(ColumnProfile(**summary, coded=coded, histogram=histogram, span=span, whole=whole, limit=limit))
    return found


def _span(cells: "pd.Series[Any]") -> list[str]:
    if scale_of(cells) == "category" or pd.isna(low := cells.min()):
        return []
    if scale_of(cells) == "time":
        return [f"{end:%Y-%m-%d}" for end in (low, cells.max())]
    ends = float(low), float(cells.max())
    like_years = all(end % 1 == 0 and abs(end) < 1e4 for end in ends)
    return [level_text(end) if like_years else figure(end, beside=ends[1] - ends[0]) for end in ends]


def preview_rows(table: Table) -> list[list[str]]:
    top = replace(table, frame=table.frame.head(PREVIEW_ROWS).copy())
    for name, cells in top.frame.items():
        if (words := in_words(top, str(name))) is not None:
            top.frame[name] = words
        elif cells.dtype.kind == "b":
            top.frame[name] = cells.map({True: "yes", False: "no"})
        elif cells.dtype.kind == "M" and (cells.dropna() != cells.dropna().dt.normalize()).any():
            top.frame[name] = cells.dt.strftime("%Y-%m-%d %H:%M:%S")
    return first_rows(top)
