"""One result, several, or a dashboard's, as a PDF, a workbook or a picture."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import IO, Any, Literal

import pandas as pd

from analysis.dashboards.tiles import Tile
from samplestats import Result
from samplestats.core.charts import Spec
from samplestats.core.display import TableView
from samplewise.documents.drawing import draw_charts
from samplewise.documents.pdf import render_pdf
from samplewise.documents.spreadsheets import write_xlsx
from samplewise.errors import Conflict

_FONT = "Noto Sans, Helvetica Neue, Liberation Sans, Libertinus Serif, sans-serif"
_COLUMNS, _WHOLE_UP_TO, _FIRST_ROWS, _SETTING_LENGTH = 9, 60, 12, 400
_USUAL_HEIGHTS = (280, 340)
"""Any other was chosen to fit the chart's rows."""


@dataclass(frozen=True)
class Findings:
    title: str
    about: str
    footer: str
    tiles: Sequence[Tile]
    in_full: bool
    """Each result with all its charts and tables. Otherwise a tile has its own chart and its main tables, cut."""

    @property
    def _alone(self) -> bool:
        return self.in_full and len(self.tiles) == 1

    def write_pdf(self, file: IO[bytes]) -> None:
        charts = [self._charts(tile) for tile in self.tiles]
        drawn = iter(draw_charts([_for_paper(spec, low=not self._alone) for specs in charts for spec in specs], "svg"))
        sections = [
            self._section(tile) | {"charts": [{"title": spec["title"], "svg": next(drawn).decode()} for spec in specs]}
            for tile, specs in zip(self.tiles, charts, strict=True)
        ]
        data = {"title": self.title, "about": self.about, "footer": self.footer, "methods": self._methods()}
        file.write(render_pdf("findings.typ", data | {"sections": sections, "in_full": self.in_full}))

    def write_chart(self, file: IO[bytes], kind: Literal["svg", "png"]) -> None:
        if (spec := self.tiles[0].chart) is None:
            raise Conflict(self.tiles[0].problem or "This has no chart.")
        file.write(draw_charts([_in_our_font(spec) | {"padding": 16}], kind)[0])

    def write_xlsx(self, file: IO[bytes]) -> None:
        lines = [(self.title, "About", self.about), *(line for tile in self.tiles for line in _lines(tile))]
        sheets = {"About": pd.DataFrame(lines, columns=["Title", "What", "Text"])}
        percent: set[tuple[str, str]] = set()
        for number, tile in enumerate(self.tiles, start=1):
            for title, table, shares in _sheets(tile.exhibit.result) if tile.exhibit else ():
                name = title if self._alone else f"{number} {title}"
                name = f"{name} {len(sheets)}" if name in sheets else name
                sheets[name] = table
                percent |= {(name, column) for column in shares}
        write_xlsx(sheets, file, percent=percent)

    def _charts(self, tile: Tile) -> list[Spec]:
        return (
            list(tile.exhibit.result.shown_charts().values())
            if self.in_full and tile.exhibit
            else [*filter(None, [tile.chart])]
        )

    def _section(self, tile: Tile) -> dict[str, Any]:
        section = {"title": tile.title, "about": "", "summary": tile.problem, "headline": []}
        if not (exhibit := tile.exhibit):
            return section | {"notes": [], "tables": [], "figures": [], "settings": []}
        result, most = exhibit.result, _WHOLE_UP_TO if self.in_full else _FIRST_ROWS
        sizes = [(name, len(table)) for name, table in result.tables.items() if len(table)][
            : None if self.in_full else result.main_tables
        ]
        views = [result.shown_table(name, limit=size if size <= most else _FIRST_ROWS) for name, size in sizes]
        return section | {
            "about": exhibit.about,
            "summary": result.summary,
            "headline": [(each.label, each.text) for each in tile.headline],
            "notes": list(result.notes),
            "tables": [asdict(part) | {"cut": part.cut_note} for view in views for part in _narrow_enough(view)],
            "figures": [(each.label, each.text) for each in result.shown_values().values()],
            "settings": [(label, value[:_SETTING_LENGTH]) for label, value in exhibit.settings],
        }

    def _methods(self) -> list[dict[str, Any]]:
        """Each once, with the titles of the tiles that use it."""
        users: dict[tuple[str, ...], list[str]] = {}
        for tile in self.tiles:
            if tile.exhibit:
                users.setdefault(tuple(tile.exhibit.method), []).append(tile.title)
        return [
            {"tiles": list(dict.fromkeys(titles)), "paragraphs": paragraphs} for paragraphs, titles in users.items()
        ]


def _in_our_font(spec: Spec) -> Spec:
    return spec | {"config": spec.get("config", {}) | {"font": _FONT}}


def _for_paper(spec: Spec, *, low: bool) -> Spec:
    """All as wide as each other, so that their text comes out the same size. A `low` one leaves room for a table."""
    spec = {name: value for name, value in _in_our_font(spec).items() if name != "title"}
    if low and spec.get("height") in _USUAL_HEIGHTS:
        spec["height"] = 220
    return spec | {"width": 740, "autosize": {"type": "fit-x", "contains": "padding"}}


def _narrow_enough(view: TableView) -> Iterator[TableView]:
    """A wide table in parts, each led by its first column."""
    for start in range(1, max(len(view.headers), 2), _COLUMNS):
        kept = [0, *range(start, min(start + _COLUMNS, len(view.headers)))] if view.headers else []
        if kept:
            yield TableView(
                title=view.title if start == 1 else f"{view.title}, continued",
                headers=[view.headers[at] for at in kept],
                numeric=[view.numeric[at] for at in kept],
                rows=[[row[at] for at in kept] for row in view.rows],
                total_rows=view.total_rows,
            )


def _lines(tile: Tile) -> Iterator[tuple[str, str, str]]:
    if not (exhibit := tile.exhibit):
        yield tile.title, "Not shown", tile.problem
        return
    said = [("Source", exhibit.about), ("Finding", exhibit.result.summary)]
    said += [("Note", note) for note in exhibit.result.notes] + [("Method", text) for text in exhibit.method]
    said += [(label, value[:_SETTING_LENGTH]) for label, value in exhibit.settings]
    yield from ((tile.title, what, text) for what, text in said)


def _sheets(result: Result) -> Iterator[tuple[str, pd.DataFrame, list[str]]]:
    """Its values and each table, unrounded and under readers' words, with the columns that are shares."""
    if shown := result.shown_values():
        rows = [(each.label, result.values[name], each.text) for name, each in shown.items()]
        yield "Figures", pd.DataFrame(rows, columns=["Figure", "Value", "As shown"]), []
    for name, whole in result.tables.items():
        if len(whole):
            table, view = whole.dropna(axis=1, how="all"), result.shown_table(name, limit=0)
            coded = {key.partition("=")[0] for key in result.labels if "=" in key} & set(table.columns)
            table = table.assign(**{c: [result.labels.get(f"{c}={cell}", cell) for cell in table[c]] for c in coded})
            shares = [h for c, h in zip(table.columns, view.headers, strict=True) if f"{name}.{c}" in result.percent]
            yield view.title, table.set_axis(view.headers, axis=1), shares
