"""An upload's tables: the responses, and those of any repeats, as further sheets or in the ZIP file of an export."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import PurePath
from zipfile import BadZipFile, ZipFile

import pandas as pd

from samplestats import InputError
from samplewise.tables import AmbiguousTable, ReadOptions, Table, read_table
from samplewise.tables.limits import check_unpacked_size
from samplewise.tables.table import NoRows
from samplewise.uploads.models import Upload
from surveys import logic
from surveys.exports import plan
from surveys.exports.formats import FORMATS
from surveys.questionnaire.models import Survey
from surveys.wave_imports.headers import Headers, match_headers

_TYPED = ("integer", "decimal", "date", "datetime")
Reader = Callable[[ReadOptions], Table]


@dataclass(frozen=True)
class Sheet:
    path: plan.Path
    table: Table
    headers: Headers

    def place(self, row: int) -> str:
        return f"{self.path[-1]}, {self.table.place(row)}" if self.path else self.table.place(row)


def read_sheets(upload: Upload, survey: Survey, form: logic.Form) -> list[Sheet]:
    """The responses first, and each repeat after the one around it."""
    with upload.original.open("rb") as file:
        files = _unpacked(file.read(), upload.filename)
    name = next((name for name in files if PurePath(name).stem == "responses"), next(iter(files)))
    naming = next((each.naming for each in FORMATS.values() if name.endswith(each.extension)), FORMATS["csv"].naming)
    main, *repeats = plan.plan_tables(survey, naming, contacts=True)
    options = ReadOptions(**upload.options)
    sheets = [_sheet(lambda given: read_table(files[name], name, given), options, form, main)]
    others = {PurePath(each).stem.casefold(): (each, None) for each in files if each != name}
    places: dict[str, tuple[str, str | None]] = {**others, **{s.casefold(): (name, s) for s in sheets[0].table.sheets}}
    for table in repeats:
        if place := places.get(table.name.casefold()):
            sheets += _repeat(files[place[0]], place[0], options.model_copy(update={"sheet": place[1]}), form, table)
    return sheets


def _repeat(data: bytes, name: str, options: ReadOptions, form: logic.Form, exported: plan.Table) -> Iterator[Sheet]:
    try:
        yield _sheet(lambda given: read_table(data, name, given), options, form, exported)
    except NoRows:
        return


def _sheet(read: Reader, options: ReadOptions, form: logic.Form, exported: plan.Table) -> Sheet:
    """It is read twice: the questionnaire says which columns are text, and that takes their names."""
    try:
        first = read(options)
    except AmbiguousTable as doubt:
        if any(each.option == "sheet" and "responses" in (r.value for r in each.readings) for each in doubt.questions):
            return _sheet(read, options.model_copy(update={"sheet": "responses"}), form, exported)
        guesses = {each.option: each.readings[0].value for each in doubt.questions if each.option != "sheet"}
        first = read(options.model_copy(update=guesses))
    headers = match_headers(first.frame.columns, form, exported.path, exported.columns)
    typed = {header for header, variable in headers.questions.items() if variable.kind in _TYPED}
    typed.add(headers.facts.get("interviewed_on", ""))
    # The reader would turn a time with an offset into UTC, which can be another day.
    text = [h for h, cells in first.frame.items() if h not in typed or isinstance(cells.dtype, pd.DatetimeTZDtype)]
    del first
    table = read(options.model_copy(update={"text_columns": text}))
    unknown = [header for header in headers.unknown if table.frame[header].notna().any()]
    return Sheet(exported.path, table, replace(headers, unknown=unknown))


def _unpacked(data: bytes, filename: str) -> dict[str, bytes]:
    if not filename.lower().endswith(".zip"):
        return {filename: data}
    try:
        with ZipFile(BytesIO(data)) as archive:
            check_unpacked_size(sum(member.file_size for member in archive.infolist()))
            names = [name for name in archive.namelist() if not name.endswith("/") and PurePath(name).name[0] != "."]
            if len(names) != 1 and all(PurePath(name).stem != "responses" for name in names):
                raise InputError(None, "The ZIP file has no table named responses. Upload the table by itself.")
            return {name: archive.read(name) for name in names}
    except (BadZipFile, zlib.error, EOFError, RuntimeError):
        raise InputError(None, "The ZIP file is damaged or has a password. Upload the table by itself.") from None
