"""What it takes to get a run's result outside the site."""

from django.http import FileResponse, Http404

import samplestats
from analysis.runs.models import Run
from samplewise.documents.replies import download
from samplewise.methods.equivalents import command_line, python_call
from samplewise.tables import Table


def _file_name(run: Run) -> str | None:
    return f"analysis-{run.pk}.parquet" if run.dataset_id else None


def equivalents(run: Run) -> dict[str, str]:
    if (method := samplestats.find_method(run.method)) is None:
        return {}
    params, file = run.params, _file_name(run)
    return {"python": python_call(method, params, file), "command": command_line(method, params, file)}


def data_download(run: Run) -> FileResponse:
    """The table as the method got it, so that no option of the reader has to be repeated."""
    if (data := run.data()) is None:
        raise Http404
    return download(Table(data).to_parquet(), _file_name(run) or "")
