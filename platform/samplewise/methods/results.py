"""A Result for those who may see only part of it, and its tables as files."""

import csv
import io
import re
from dataclasses import replace

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from samplestats import Result
from samplestats.core.plain import Scalar, plain

_READ_AS_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def without_rows(result: Result) -> Result:
    """What a viewer may see: nothing that gives away a single row of the data."""
    hidden = set(result.row_level)
    return replace(
        result,
        values={name: value for name, value in result.values.items() if name not in hidden},
        tables={name: table for name, table in result.tables.items() if name not in hidden},
        draw=lambda: {name: spec for name, spec in result.charts.items() if name not in hidden},
    )


def table_download(result: Result, name: str) -> HttpResponse:
    """One table in full and unrounded, as CSV."""
    if name not in result.tables:
        raise Http404
    table, text = result.tables[name], io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_inert(str(column)) for column in table.columns)
    writer.writerows([_inert(plain(cell)) for cell in row] for row in table.itertuples(index=False))
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.csv")}
    # Without the byte order mark, Excel garbles accented letters.
    return HttpResponse(text.getvalue().encode("utf-8-sig"), "text/csv; charset=utf-8", headers=headers)


def _inert(cell: Scalar) -> Scalar:
    return f"'{cell}" if isinstance(cell, str) and _READ_AS_FORMULA.match(cell) else cell
