"""What every method returns."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from typing import Any

import pandas as pd

from samplestats.core.charts import Spec
from samplestats.core.display import Shown, TableView, label_for, value_texts
from samplestats.core.plain import plain, records

FEW_ROWS = 3
"""A summary of fewer rows gives them away, and so is row-level."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Result:
    summary: str
    """The finding, in a plain sentence or two."""
    values: Mapping[str, Any] = field(default_factory=dict)
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    notes: Sequence[str] = ()
    """What limits the finding."""
    draw: Callable[[], Mapping[str, Spec]] = dict
    """Builds the charts, if they are asked for."""
    headline: Sequence[str] = ()
    """The few values to show first."""
    main_tables: int = 1
    """How many of the first tables a short report has."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """What readers call a value, a table, a column, one table's column (`table.column`) or a code (`column=code`)."""
    percent: Collection[str] = ()
    """Values and `table.column`s that are fractions, to be shown in percent."""
    row_level: Collection[str] = ()
    """Tables and charts that give away single rows of the data."""
    stand_ins: Collection[str] = ()
    """Coarser charts, only for readers who may not see the row-level ones."""
    cut_from: Mapping[str, int] = field(default_factory=dict)
    """In a `shortened` copy, the number of rows that each cut table had."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", {name: plain(value) for name, value in self.values.items()})

    @cached_property
    def charts(self) -> Mapping[str, Spec]:
        """Vega-Lite specifications by name."""
        return self.draw()

    def to_dict(self) -> dict[str, Any]:
        """The finding in plain JSON types."""
        return {
            "summary": self.summary,
            "values": dict(self.values),
            "tables": {name: records(table) for name, table in self.tables.items()},
            "notes": list(self.notes),
            "row_level": sorted(self.row_level),
        }

    def to_json(self) -> str:
        """All of it, charts included, for `from_json`. Text, because a JSON database column reorders keys."""
        rest = {
            "columns": {name: [str(column) for column in table] for name, table in self.tables.items()},
            "charts": self.charts,
            "headline": list(self.headline),
            "main_tables": self.main_tables,
            "labels": self.labels,
            "percent": sorted(self.percent),
        }
        cuts = {"cut_from": self.cut_from} if self.cut_from else {}
        stand_ins = {"stand_ins": sorted(self.stand_ins)} if self.stand_ins else {}
        return json.dumps(self.to_dict() | rest | cuts | stand_ins, allow_nan=False)

    @classmethod
    def from_json(cls, text: str | bytes) -> "Result":
        stored = json.loads(text)
        charts, columns = stored.pop("charts"), stored.pop("columns")
        tables = {
            name: pd.DataFrame(rows, columns=columns[name], dtype=object) for name, rows in stored.pop("tables").items()
        }
        return cls(tables=tables, draw=lambda: charts, **stored)

    def shortened(self, rows: int) -> "Result":
        """A copy to show, with only the first `rows` of each row-level table."""
        long = {name: len(table) for name, table in self.tables.items() if name in self.row_level and len(table) > rows}
        tables = {name: table.head(rows) if name in long else table for name, table in self.tables.items()}
        return replace(self, tables=tables, cut_from=long, draw=lambda: self.charts)

    def shown_charts(self) -> dict[str, Spec]:
        """The charts, without those that only stand in for another."""
        return {name: spec for name, spec in self.charts.items() if name not in self.stand_ins}

    def shown_values(self) -> dict[str, Shown]:
        """The values that exist, as readers see them."""
        texts = value_texts(self.values, self.labels, self.percent, self.headline)
        return {name: Shown(self.labels.get(name) or label_for(name), text) for name, text in texts.items()}

    def shown_table(self, name: str, *, limit: int = 50) -> TableView:
        """The first rows of a table, as readers see them."""
        table = self.tables[name]
        headers = {c: self.labels.get(f"{name}.{c}") or self.labels.get(c) or label_for(c) for c in table.columns}
        view = TableView.of(
            table,
            title=self.labels.get(name) or label_for(name),
            labels={**self.labels, **headers},
            percent={column for column in table.columns if f"{name}.{column}" in self.percent},
            limit=limit,
        )
        return replace(view, total_rows=self.cut_from.get(name, len(table)))

    def __repr__(self) -> str:
        values = [f"  {name} = {value.text}" for name, value in self.shown_values().items()]
        tables = [f"Tables: {', '.join(self.tables)}"] if self.tables else []
        return "\n".join([self.summary, *values, *tables, *(f"Note: {note}" for note in self.notes)])

    def _repr_html_(self) -> str:
        """How a notebook shows it."""
        values = pd.Series({value.label: value.text for value in self.shown_values().values()})
        parts = [f"<p><strong>{escape(self.summary)}</strong></p>", values.to_frame().to_html(header=False)]
        for view in (self.shown_table(name, limit=20) for name in self.tables):
            table = pd.DataFrame(view.rows, columns=view.headers).to_html(index=False)
            parts.append(f"<h4>{escape(view.title)}</h4>{table}<p>{view.cut_note}</p>")
        return "".join([*parts, *(f"<p><em>{escape(note)}</em></p>" for note in self.notes)])
