"""Toplines and banner tables as a workbook."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

import pandas as pd
from django.http import FileResponse

from samplewise.documents.replies import download
from samplewise.documents.spreadsheets import write_xlsx
from surveys.trends.services import Reading
from surveys.trends.tables.banners import Table, notes_of, tabled_questions, tables_of
from surveys.waves.models import Wave

_COLUMNS = [
    *("Question", "Wording", "Group", "Answer", "Share", "Lower limit", "Upper limit", "Mean", "Mean from", "Mean to"),
    *("Standard error", "Against the other groups", "Answered", "Asked", "Effective n"),
]
_TEST = {"statistic": "Rao-Scott F", "df": "Degrees of freedom", "df_denominator": "Of the denominator", "p_value": "p"}
_ABOUT = [
    "The base is those who answered. Limits are those of 95% intervals that allow for the sample's design.",
    "A group is marked higher or lower if it differs from the other groups together, at 5% by Holm's method.",
    "The test of a whole table is Rao and Scott's.",
]


def tables_file(wave: Wave, reading: Reading, **options: Any) -> FileResponse:
    tables = tables_of(reading, wave, tabled_questions(reading), **options)
    standing = str(options["release"] or wave.standing)
    content = workbook_of(wave, standing, tables, without_dont_know=options.get("without_dont_know", False))
    name = ", ".join(filter(None, [wave.survey.name, wave.name, reading.codebook.language]))
    return download(content, f"{name}.xlsx")


def workbook_of(wave: Wave, standing: str, tables: Sequence[Table], *, without_dont_know: bool) -> bytes:
    figures, banner, tests = [], [], []
    percent = {"Share", "Lower limit", "Upper limit"}
    for table in tables:
        question = {"Question": table.name, "Wording": table.entry.label}
        columns = [(block, column) for block in table.blocks for column in block.columns]
        titles = [f"{block.by.name}: {each['label']}" if block.by else "All" for block, each in columns]
        percent |= set(titles)
        for line in table.lines:
            cells = zip(titles, columns, line["cells"], strict=True)
            names = ("Share", "Lower limit", "Upper limit") if line["level"] else ("Mean", "Mean from", "Mean to")
            figures += [
                question
                | {"Group": title, "Answer": line["label"], "Answered": cell["n"]}
                | {"Asked": None if block.by else table.asked, "Against the other groups": cell["mark"] or None}
                | dict(zip(names, (cell["estimate"], cell["lower"], cell["upper"]), strict=True))
                | {"Standard error": cell["se"], "Effective n": cell["n_effective"]}
                for title, (block, _), cell in cells
                if cell
            ]
            if line["level"]:
                shares = {title: cell and cell["estimate"] for title, cell in zip(titles, line["cells"], strict=True)}
                banner.append(question | {"Answer": line["label"]} | shares)
        tests += [
            question | {"Split by": block.by.name} | {label: block.test[key] for key, label in _TEST.items()}
            for block in table.blocks
            if block.by and block.test
        ]
    every = pd.DataFrame(figures, columns=_COLUMNS)
    split = every["Group"] != "All"
    sheets = {"Toplines": every[~split].drop(columns=["Group", "Against the other groups"])}
    if split.any():
        sheets |= {"Banner": pd.DataFrame(banner), "Banner in full": every[split].drop(columns="Asked")}
    if tests:
        sheets["Tests"] = pd.DataFrame(tests)
    left_out = ["“Don't know”, “refused” and “not applicable” are left out."] if without_dont_know else []
    title = ", ".join(filter(None, [wave.survey.name, wave.name, standing]))
    sheets["Notes"] = pd.DataFrame({"Notes": [title, *notes_of(tables), *left_out, *_ABOUT]})
    file = BytesIO()
    write_xlsx(sheets, file, percent=percent)
    return file.getvalue()
