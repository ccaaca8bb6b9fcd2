"""A run sheet as a workbook or on paper, and the filled file read back."""

import io
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any
from unicodedata import normalize

import pandas as pd
from django.core.files import File
from django.http import FileResponse, Http404

from analysis.runs.sheets.services import Entry, record_all_or_none
from analysis.runs.sheets.sheet import Sheet, outcome_text, read_outcome
from samplestats import InputError
from samplestats.core.columns import level_text
from samplestats.models.experiments.run_sheet import RESPONSE
from samplewise.accounts.models import User
from samplewise.documents.pdf import render_pdf
from samplewise.documents.replies import download
from samplewise.documents.spreadsheets import write_xlsx
from samplewise.errors import Conflict
from samplewise.tables import ReadOptions, Table, read_table
from samplewise.uploads.services import valid_options

MOST_PRINTED = 2_000
MOST_BYTES = 20 * 2**20


def sheet_download(sheet: Sheet, kind: str) -> FileResponse:
    if kind not in ("xlsx", "pdf"):
        raise Http404
    frame, file = sheet.filled()[["unit", *sheet.settings, RESPONSE]], io.BytesIO()
    if kind == "xlsx":
        write_xlsx({"Run sheet": frame}, file)
    elif len(frame) > MOST_PRINTED:
        raise Conflict(f"A run sheet is printed for up to {MOST_PRINTED:,} units. Download this one as a workbook.")
    else:
        rows = [
            [*map(level_text, cells), "" if pd.isna(outcome) else outcome_text(outcome)]
            for *cells, outcome in frame.itertuples(index=False, name=None)
        ]
        about = {"title": sheet.title, "summary": sheet.summary, "footer": f"Plan {sheet.run.pk}"}
        file.write(render_pdf("run_sheet.typ", about | {"headers": ["Unit", *sheet.settings], "rows": rows}))
    return download(file.getvalue(), f"run-sheet-{sheet.run.pk}.{kind}")


def take_file(*, sheet: Sheet, by: User, file: "File[bytes]", options: Mapping[str, Any], replace: bool) -> int:
    """Store the file's outcomes, all or none, and give their number. Its blanks erase nothing."""
    if file.size > MOST_BYTES:
        raise InputError("file", f"is over {MOST_BYTES // 2**20} MB, which is more than any run sheet needs.")
    entries = list(_entries(sheet, *_read(sheet, file.read(), file.name or "", options)))
    if not entries:
        raise InputError("file", f'has nothing in its column "{RESPONSE}". Put the outcomes there.')
    advice = "The file says otherwise. To take its figures, choose to replace outcomes that differ."
    record_all_or_none(sheet=sheet, by=by, entries=entries, advice=advice, replace=replace)
    return len(entries)


def _spelling(text: object) -> str:
    """A CSV that we wrote has an apostrophe before text that a spreadsheet would run."""
    return " ".join(normalize("NFKC", str(text)).replace("_", " ").split()).removeprefix("'").casefold()


def _read(sheet: Sheet, content: bytes, name: str, options: Mapping[str, Any]) -> tuple[Table, dict[str, str]]:
    """The file's table, and its name for each of the sheet's columns."""
    options = valid_options(options)
    table = read_table(content, name, ReadOptions(**options))
    headers = {_spelling(header): str(header) for header in table.frame}
    found = {}
    for column in ("unit", *sheet.settings, RESPONSE):
        if (header := column if column in table.frame else headers.get(_spelling(column))) is not None:
            found[column] = header
        elif column in ("unit", RESPONSE):
            raise InputError("file", f'has no column "{column}". Keep the headings of the downloaded sheet.')
    # Levels such as "007" or "1/2" are compared as they were typed.
    texts = [found[each] for each in sheet.settings if each in found and sheet.plan[each].dtype.kind not in "iufb"]
    return read_table(content, name, ReadOptions(**{**options, "text_columns": texts})), found


def _entries(sheet: Sheet, table: Table, headers: Mapping[str, str]) -> Iterator[Entry]:
    """Rows are matched by unit, so the file may be sorted. Their settings must be those of this plan."""
    planned, seen = {level_text(row["unit"]): row for row in sheet.plan.to_dict("records")}, set()
    for at, row in enumerate(table.for_analysis().to_dict("records")):
        cells = {name: "" if pd.isna(row[header]) else level_text(row[header]) for name, header in headers.items()}
        unit = cells.pop("unit").strip()
        text = cells.pop(RESPONSE) and str(row[headers[RESPONSE]])
        try:
            if (value := read_outcome(text)) is None:
                continue
            if unit not in planned or unit in seen:
                raise InputError(None, f'The unit "{unit[:40]}" {"comes twice" if unit in seen else "is not planned"}.')
            for name, given in cells.items():
                if given and not _same_level(given, wanted := level_text(planned[unit][name])):
                    problem = f'Unit {unit} has {name} "{given[:40]}", but "{wanted}" in this plan.'
                    raise InputError(None, f"{problem} Is it another plan's sheet?")
        except InputError as error:
            raise InputError("file", f"cannot be used at {table.place(at)}. {error.problem}") from None
        seen.add(unit)
        yield Entry(int(unit), value)


def _same_level(given: str, wanted: str) -> bool:
    if _spelling(given) == _spelling(wanted):
        return True
    with suppress(InputError):
        return read_outcome(given) == read_outcome(wanted)
    return False
