"""What the user says of a frame's columns and of the sample to draw."""

import re
import secrets
from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict, Field

from samplewise.uploads.summary import ColumnSummary
from surveys.imports.layout import find_column

MOST_CASES = 50_000
MOST_SEED = 2**31 - 1

ROLES = {
    "id": ("Id", "Your own code for each person or household."),
    "strata": ("Stratum", "To draw within each group, such as a region."),
    "clusters": ("Cluster", "To draw areas or schools first, and then people in them."),
    "name": ("Name", ""),
    "email": ("E-mail", ""),
    "phone": ("Phone", ""),
    "address": ("Address", ""),
    "language": ("Language", "Their link and mail then use it."),
}
"""What a column can be: its label and a line of help."""

_USUAL_NAMES = {
    "id": r"(case|person|household|customer|member|respondent)?(id|code|number)",
    "name": r"(full|contact)?name",
    "email": r"e?mail(address)?",
    "phone": r"(tele|mobile)?phone(number)?|mobile|tel",
    "address": r"(street|postal)?address",
    "language": r"(preferred|interview)?lang(uage)?|locale",
}


class Plan(BaseModel):
    """Stored with the sample, so fields may only be added. A blank names no column."""

    model_config = ConfigDict(frozen=True)

    id: str
    n: int | None = None
    strata: str = ""
    sizes: dict[str, int] = {}
    clusters: str = ""
    per_cluster: int | None = None
    seed: int = Field(default_factory=lambda: secrets.randbelow(MOST_SEED))
    name: str = ""
    email: str = ""
    phone: str = ""
    address: str = ""
    language: str = ""

    def columns(self, headers: Sequence[str]) -> dict[str, str]:
        """The frame's column for each role that has one."""
        return {role: find_column(name, headers, role) for role in ROLES if (name := getattr(self, role))}


def likely_columns(columns: Sequence[ColumnSummary]) -> dict[str, str]:
    return {
        role: column["name"]
        for role, pattern in _USUAL_NAMES.items()
        for column in reversed(columns)
        if re.fullmatch(pattern, re.sub(r"[\W_]", "", column["name"].casefold()))
    }
