"""A Result in a terminal, and its charts in files."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.table import Table
from rich.text import Text

from samplestats import Result, reporting_to
from samplestats.core.display import TableView

_MOST_ROWS, _WIDEST_CELL, _WIDTH_IN_A_FILE = 40, 60, 160
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def inert(text: str) -> str:
    """Users' text, unable to steer the terminal."""
    return _CONTROL.sub(" ", text)


def _text(text: str, style: str = "") -> Text:
    return Text(inert(text), style)


def print_result(result: Result) -> None:
    console = Console(width=None if sys.stdout.isatty() else _WIDTH_IN_A_FILE)
    console.print(_text(result.summary, "bold"), soft_wrap=not console.is_terminal)
    values = Table(box=None, show_header=False)
    values.add_column()
    values.add_column(justify="right", overflow="fold")
    for value in result.shown_values().values():
        values.add_row(_text(value.label), _text(value.text))
    console.print("", values)
    for view in (result.shown_table(name, limit=_MOST_ROWS) for name in result.tables):
        if view.rows:
            console.print("\n", _text(view.title, "bold"), sep="")
            console.print(*_panels(view, console.width))
        if view.cut_note:
            console.print(_text(f"{view.cut_note} --json gives them all.", "dim"))
    for note in result.notes:
        console.print("\n", _text(f"Note: {note}"), sep="", soft_wrap=not console.is_terminal)


def _panels(view: TableView, width: int) -> Iterator[Table]:
    """The table, in as many parts as it takes to show every digit. Each part repeats the first column."""
    needs = [
        min(max(map(cell_len, [*header.split(), *(row[at] for row in view.rows)]), default=0), _WIDEST_CELL) + 3
        for at, header in enumerate(view.headers)
    ]
    parts = [[0]]
    for at in range(1, len(needs)):
        if len(parts[-1]) > 1 and sum(needs[each] for each in parts[-1]) + needs[at] > width:
            parts.append([0])
        parts[-1].append(at)
    for part in parts:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False)
        for at in part:
            side: JustifyMethod = "right" if view.numeric[at] else "left"
            table.add_column(_text(view.headers[at]), justify=side, width=needs[at] - 3, overflow="fold")
        for row in view.rows:
            table.add_row(*(_text(row[at]) for at in part))
        yield table


@contextmanager
def progress_bar(title: str) -> Iterator[None]:
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=1)
        with reporting_to(lambda done, doing: bar.update(task, completed=done, description=inert(doing) or title)):
            yield


def save_charts(result: Result, folder: Path, kind: str) -> Iterator[Path]:
    import vl_convert

    folder.mkdir(parents=True, exist_ok=True)
    for name, spec in result.shown_charts().items():
        # A chart may be named after a column.
        path = (folder / re.sub(r"[^\w-]", "_", name)).with_suffix(f".{kind}")
        drawn = (
            vl_convert.vegalite_to_png(spec, scale=2) if kind == "png" else vl_convert.vegalite_to_svg(spec).encode()
        )
        path.write_bytes(drawn)
        yield path
