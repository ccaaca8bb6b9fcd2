"""Targets from a table file, and numbers as people type them."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd
from django.core.files import File

from samplestats import InputError
from samplestats.core.columns import level_text
from samplewise.tables import ReadOptions, read_table
from samplewise.uploads.services import valid_options
from surveys.waves.spelling import plain_text

MOST_BYTES = 1_000_000
_HEADERS = {
    "question": r"question|variable|margin|column",
    "answer": r"answer|level|category|code|value|group|choice",
    "target": r"targets?|share|percent\w*|proportion|count|population|n|%",
}


def typed_number(text: str) -> float | None:
    """Such as `48.5`, `48,5 %` or `1,250,000`."""
    plain = re.sub(r"\s", "", text).removesuffix("%")
    plain = plain.replace(",", "" if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", plain) else ".")
    return float(plain) if re.fullmatch(r"\d{1,15}(\.\d*)?|\.\d+", plain) else None


def read_targets(file: "File[bytes]", options: Mapping[str, Any]) -> dict[str, dict[str, float]]:
    """A row for each answer: its question, the answer and its target. A blank question repeats the one above."""
    if file.size > MOST_BYTES:
        raise InputError("file", "is over 1 MB. Targets need only a row for each answer.")
    table = read_table(file.read(), file.name or "targets", ReadOptions(**valid_options(options)))
    headers = [str(name) for name in table.frame.columns]
    named = [
        next((name for name in headers if re.fullmatch(pattern, name.strip().casefold())), None)
        for pattern in _HEADERS.values()
    ]
    if None in named and len(headers) != len(_HEADERS):
        raise InputError("file", "must have three columns: question, answer and target.")
    questions, answers, numbers = (table.frame[name] for name in (headers if None in named else named))
    targets: dict[str, dict[str, float]] = {}
    spellings: dict[str, str] = {}
    for at, (question, answer, cell) in enumerate(zip(questions.ffill(), answers, numbers, strict=True)):
        text = level_text(answer).strip()
        if (pd.isna(answer) and pd.isna(cell)) or text.casefold() == "total":
            continue
        number = None if pd.isna(cell) else typed_number(cell) if isinstance(cell, str) else cell
        if pd.isna(question) or pd.isna(answer) or not isinstance(number, int | float):
            raise InputError("file", f"needs a question, an answer and a number in {table.place(at)}.")
        name = spellings.setdefault(plain_text(level_text(question)), level_text(question).strip())
        if text in (margin := targets.setdefault(name, {})):
            raise InputError("file", f'repeats "{text[:60]}" in {table.place(at)}. Give each answer once.')
        margin[text] = float(number)
    if not targets:
        raise InputError("file", "has no targets below its header.")
    return targets
