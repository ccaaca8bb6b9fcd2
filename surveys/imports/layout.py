"""What the user says of a file's columns, and a first guess at it."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, ConfigDict

from samplestats import InputError
from samplestats.core.parameters import suggest
from samplewise.uploads.summary import ColumnSummary

CarryOver = Literal["none", "clusters", "respondents"]

ROLES = {
    "wave": ("Wave", "Such as the year or the round."),
    "weights": ("Weight", "Without one, all respondents count the same."),
    "strata": ("Stratum", "The groups within which the sample was drawn."),
    "clusters": ("Cluster", "The units drawn first, such as areas or schools."),
    "respondent": ("Respondent id", "Needed to follow a panel."),
    "date": ("Interview date", "Gives each wave its first and last day."),
    "mode": ("Mode", "Such as web or phone."),
}
"""What a column can be besides a question: its label and a line of help."""

_USUAL_NAMES = {
    "wave": r"(survey)?(wave|round|year|period|quarter|month)(id|no|name)?|welle|vague|essround",
    "weights": r"(final|design|survey|sample|sampling|post)?(weights?|wgt|wt)\d*|p(sp)?w(ght)?|wtss\w*|gewicht|peso",
    "strata": r"(v|sdmv)?(strat(um|a)?|stra)(id)?",
    "clusters": r"(v|sdmv)?(psu|cluster)(id)?",
    "respondent": r"(respondent|resp|person|panel|panelist|subject)(id)?|pid",
    "date": r"(interview|survey)?date",
    "mode": r"(interview|survey)?mode",
}


class Layout(BaseModel):
    """Stored with the import, so fields may only be added. A blank names no column."""

    model_config = ConfigDict(frozen=True)

    wave: str = ""
    wave_name: str = ""
    weights: str = ""
    strata: str = ""
    clusters: str = ""
    respondent: str = ""
    date: str = ""
    mode: str = ""
    missing_codes: list[str] = []
    """Each is a code for all questions, or `COLUMN: CODE` for one. Commas separate several codes."""
    carry_over: CarryOver | None = None
    """Unless it is given, respondents carry over if an id is named, and otherwise nothing does."""
    opt_in: bool = False

    def check(self) -> None:
        """Refuse what no file could put right."""
        if not (self.wave or self.wave_name):
            raise InputError("wave", "is needed. Name the column that tells the waves apart, or name the one wave.")
        if self.wave and self.wave_name:
            raise InputError("wave_name", "cannot go with a wave column. Give one or the other.")
        if self.carry_over == "clusters" and not self.clusters:
            raise InputError("clusters", "is needed if clusters carry over. Name their column.")
        if self.carry_over == "respondents" and not self.respondent:
            raise InputError("respondent", "is needed if respondents carry over. Name the column of their ids.")

    def columns(self, headers: Sequence[str]) -> dict[str, str]:
        """The file's column for each role that has one."""
        return {role: find_column(name, headers, role) for role in ROLES if (name := getattr(self, role))}

    def codes_by_column(self, headers: Sequence[str]) -> dict[str, set[str]]:
        codes: dict[str, set[str]] = {header: set() for header in headers}
        for line in self.missing_codes:
            column, colon, listed = line.rpartition(":")
            for header in [find_column(column.strip(), headers, "missing_codes")] if colon else headers:
                codes[header].update(filter(None, map(str.strip, re.split("[,;]", listed))))
        return codes


def find_column(name: str, headers: Sequence[str], parameter: str) -> str:
    alike = [header for header in headers if header.strip().casefold() == name.strip().casefold()]
    if name in alike or len(alike) == 1:
        return name if name in alike else alike[0]
    raise InputError(parameter, f'names "{name}", which is not a column of the file. {suggest(name, list(headers))}')


def likely_columns(columns: Sequence[ColumnSummary]) -> dict[str, str]:
    """A column for each role that one is named like."""
    kinds = {"weights": "number", "date": "date"}
    return {
        role: column["name"]
        for role, pattern in _USUAL_NAMES.items()
        for column in reversed(columns)
        if re.fullmatch(pattern, re.sub(r"[\W_]", "", column["name"].casefold()))
        and column["kind"] == kinds.get(role, column["kind"])
    }
