"""Simulated polls and a small questionnaire."""

import io

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from django.core.files.uploadedfile import SimpleUploadedFile

DESIGN = {"wave": "year", "weights": "weight", "strata": "stratum", "clusters": "cluster"}

QUESTIONS = [
    ["select_one yes_no", "trust", "Do you trust the council?", "yes"],
    ["text", "why", "Why not?", "", "${trust} = 'no'"],
    ["begin_group", "about", "About you", "", "", "", "field-list"],
    ["integer", "age", "How old are you? Enter -99 if refused.", "", "", ". >= 18 or . = -99"],
    ["date", "moved", "When did you move here?"],
    ["end_group"],
    ["select_multiple news", "news", "Where do you get news?"],
    ["select_one scale", "rating", "How is the city run?"],
    ["note", "thanks", "Thank you."],
]
_CHOICES = {
    "yes_no": {"yes": "Yes", "no": "No"},
    "news": {"tv": "Television", "web": "The web", "radio": "Radio"},
    "scale": {"1": "Badly", "2": "Fairly", "3": "Well", "8": "Don't know"},
}


def small_xlsform(questions=QUESTIONS):
    sheets = {
        "survey": [["type", "name", "label", "required", "relevant", "constraint", "appearance"], *questions],
        "choices": [["list_name", "name", "label"]]
        + [[name, *choice] for name, choices in _CHOICES.items() for choice in choices.items()],
    }
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return file.getvalue()


def poll(years=(2020, 2021, 2022), n=240, seed=1):
    """Every wave reuses the labels of 4 strata, 6 clusters in each, and the respondents."""
    rng = np.random.default_rng(seed)
    unit = np.arange(n) % 24
    lean, own = rng.normal(0, 0.6, 24)[unit], rng.normal(0, 1, n)
    waves = [
        pd.DataFrame(
            {
                "year": year,
                "person": np.arange(n) + 1,
                "stratum": unit // 6 + 1,
                "cluster": unit % 6 + 1,
                "weight": rng.lognormal(0, 0.4, n).round(3),
                "sex": rng.choice(["F", "M"], n),
                "age": rng.integers(18, 90, n),
                "trust": np.where(rng.normal(lean + own + 0.2 * at, 0.5) > 0, "yes", "no"),
                "views": rng.integers(1, 8, n),
            }
        )
        for at, year in enumerate(years)
    ]
    return pd.concat(waves, ignore_index=True)


def file_of(table, name="poll.csv"):
    content = table.to_csv(index=False) if isinstance(table, pd.DataFrame) else table
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


BY_HAND = {"weights": "weight", "strata": "stratum", "clusters": "cluster"}


def assert_same(rows, table, *more):
    """Rows of the API against a table of the library."""
    assert len(rows) == len(table) > 0
    for key in ("estimate", "se", "lower", "upper", "df", *more):
        assert [row[key] for row in rows] == pytest.approx(list(table[key]), rel=1e-7, abs=1e-12), key


def workbook_of_tables(**sheets):
    """The sheet "people" starts two rows down."""
    with pd.ExcelWriter(file := io.BytesIO(), engine="xlsxwriter") as writer:
        for name, table in sheets.items():
            table.to_excel(writer, sheet_name=name, index=False, startrow=2 * (name == "people"))
    return file.getvalue()
