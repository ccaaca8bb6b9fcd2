"""Asking for an export, and the job that writes it."""

import shutil
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd
from django.core.files.storage import default_storage
from django.urls import reverse

from qc.exports.tables import sheets_of
from qc.lots.models import Item
from samplestats.core.progress import report, stage
from samplewise.accounts.models import User
from samplewise.documents.exports import export_kind, start_export
from samplewise.documents.models import Export
from samplewise.documents.spreadsheets import write_csv, write_xlsx

FORMATS = {"xlsx": "inspection.xlsx", "csv": "inspection.zip"}


def export_inspection(*, team_id: int, by: User, format: str) -> Export:
    back = reverse("lots:list")
    return start_export(export_job, team_id, by=by, team=team_id, filename=FORMATS[format], back=back, format=format)


@export_kind("inspection.export")
def export_job(export: Export, file: IO[bytes]) -> None:
    sheets = sheets_of(export.team)
    if export.options["format"] == "xlsx":
        with stage(0, 1, "Writing the workbook"):
            write_xlsx({name: pd.concat(sheet.frames()) for name, sheet in sheets.items()}, file)
        return
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for done, (name, sheet) in enumerate(sheets.items()):
            report(done / len(sheets), f"Writing the {name.replace('_', ' ')}")
            with archive.open(f"{name}.csv", "w", force_zip64=True) as member:
                write_csv(sheet.frames(), member)
        for name in Item.objects.filter(lot__team=export.team).exclude(photo="").values_list("photo", flat=True):
            with default_storage.open(name) as photo, archive.open(name, "w") as member:
                shutil.copyfileobj(photo, member)
