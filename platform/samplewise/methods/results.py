"""A Result for those who may see only part of it, and its tables as files."""

import io
from dataclasses import replace

from django.http import FileResponse, Http404

from samplestats import Result
from samplewise.documents.replies import download
from samplewise.documents.spreadsheets import write_csv


def without_rows(result: Result) -> Result:
    """What a viewer may see: nothing that gives away a single row of the data."""
    hidden = set(result.row_level)
    return replace(
        result,
        values={name: value for name, value in result.values.items() if name not in hidden},
        tables={
            name: table.drop(columns=[column for column in table if f"{name}.{column}" in hidden])
            for name, table in result.tables.items()
            if name not in hidden
        },
        draw=lambda: {name: spec for name, spec in result.charts.items() if name not in hidden},
        stand_ins=(),
    )


def table_download(result: Result, name: str) -> FileResponse:
    """One table in full and unrounded, as CSV."""
    if name not in result.tables:
        raise Http404
    file = io.BytesIO()
    write_csv([result.tables[name].infer_objects()], file)
    return download(file.getvalue(), f"{name}.csv")
