"""The figures of several results in one set of tables, with a column for each result."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from samplestats import Result
from samplestats.core.charts import Spec
from samplestats.core.interval_charts import interval_chart

_MOST_ROWS = 60
_WITH_LIMITS = ("estimate", "mean", "median", "probability")
_ALONE = ("p_value", "aic", "mean")
"""The column to compare in a table without intervals."""
_NOT_KEYS = {"n", "count", "events", "at_risk", "estimate_from", "estimate_to"}


@dataclass(frozen=True)
class Figure:
    text: str
    interval: str = ""
    estimate: float | None = None
    lower: float | None = None
    upper: float | None = None


@dataclass(frozen=True)
class Line:
    label: str
    figures: list[Figure | None]


@dataclass(frozen=True)
class Block:
    title: str
    measure: str
    lines: list[Line]
    cut: bool = False
    in_percent: bool = False

    def chart(self, names: Sequence[str]) -> Spec | None:
        """Where at least two of the results have intervals. An intercept would dwarf the effects."""
        points = [
            {"row": line.label, "name": name, "estimate": each.estimate, "lower": each.lower, "upper": each.upper}
            for line in self.lines
            if line.label != "Intercept"
            for name, each in zip(names, line.figures, strict=True)
            if each and each.interval
        ]
        if not self.measure or len({point["name"] for point in points}) < 2:
            return None
        table, key = pd.DataFrame(points).rename(columns={"row": self.title}), ("name", "Analysis")
        title = f"{self.title}, with their intervals"
        return interval_chart(
            table, title=title, axis=self.measure, by=[self.title], key=key, in_percent=self.in_percent
        )


def side_by_side(results: Sequence[Result]) -> list[Block]:
    """The values, and each table of estimates or tests. Rows are matched by what they are called."""
    blocks = [Block("Figures", "", _lines([_values(result) for result in results]))]
    for name in dict.fromkeys(name for result in results for name in result.tables):
        having = [result for result in results if _measure(result, name)]
        if having and (measure := _measure(first := having[0], name)):
            view = first.shown_table(name, limit=0)
            columns = [_rows(result, name, measure) if _measure(result, name) == measure else {} for result in results]
            cut = any(len(result.tables[name]) > _MOST_ROWS for result in having)
            header = view.headers[_shown_columns(first, name).index(measure)]
            blocks.append(Block(view.title, header, _lines(columns), cut, f"{name}.{measure}" in first.percent))
    return [block for block in blocks if block.lines]


def _lines(columns: Sequence[Mapping[str, Figure]]) -> list[Line]:
    labels = dict.fromkeys(label for column in columns for label in column)
    return [Line(label, [column.get(label) for column in columns]) for label in labels]


def _values(result: Result) -> dict[str, Figure]:
    shown, figures, limits = result.shown_values(), {}, {"seed"}
    for name, value in shown.items():
        ends = ("lower", "upper") if name == "estimate" else (f"{name}_lower", f"{name}_upper")
        figures[name] = Figure(value.text)
        if all(end in shown for end in ends):
            figures[name] = Figure(value.text, " to ".join(shown[end].text for end in ends))
            limits |= set(ends)
    order = dict.fromkeys([*result.headline, *shown])
    return dict(_apart([(shown[name].label, figures[name]) for name in order if name in shown.keys() - limits]))


def _shown_columns(result: Result, name: str) -> list[str]:
    return [str(column) for column, cells in result.tables[name].items() if cells.notna().any()]


def _measure(result: Result, name: str) -> str | None:
    if name not in result.tables or name in result.row_level:
        return None
    columns = _shown_columns(result, name)
    return next(
        (each for each in (_WITH_LIMITS if "lower" in result.tables[name] else _ALONE) if each in columns), None
    )


def _rows(result: Result, name: str, measure: str) -> dict[str, Figure]:
    columns, table = _shown_columns(result, name), result.tables[name]
    keys = [each for each in columns[: columns.index(measure) if "lower" in table else 1] if each not in _NOT_KEYS]
    view, found = result.shown_table(name, limit=_MOST_ROWS), []
    for texts, row in zip(view.rows, table.head(_MOST_ROWS).to_dict("records"), strict=True):
        text = dict(zip(columns, texts, strict=True))
        label = ", ".join(text[key] for key in keys) or "All"
        if pd.notna(row.get("lower")) and pd.notna(row.get("upper")):
            interval = f"{text['lower']} to {text['upper']}"
            found.append((label, Figure(text[measure], interval, row[measure], row["lower"], row["upper"])))
        elif pd.notna(row[measure]):
            found.append((label, Figure(text[measure])))
    return dict(_apart(found))


def _apart(figures: Sequence[tuple[str, Figure]]) -> Iterator[tuple[str, Figure]]:
    """Numbers any label that comes again."""
    seen = Counter[str]()
    for label, each in figures:
        seen[label] += 1
        yield label if seen[label] == 1 else f"{label} ({seen[label]})", each
