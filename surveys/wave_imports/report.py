"""What an import was told to do, and what it found."""

from typing import Literal

from pydantic import BaseModel

MOST_LINES = 1_000
ChoicesAs = Literal["codes", "labels"]


class Settings(BaseModel):
    mode: str = ""
    """For the rows that give none."""
    choices_as: ChoicesAs | None = None
    skip_unknown: bool = False
    strict: bool = False
    """Whether a broken rule stops the import, as an unreadable answer always does."""
    digest: str = ""
    """Of the file."""


class Line(BaseModel):
    place: str
    column: str
    message: str


class Report(BaseModel):
    """Only the first lines of each kind are kept."""

    errors: list[Line] = []
    error_count: int = 0
    flags: list[Line] = []
    flag_count: int = 0

    def add(self, place: str, column: str, message: str, *, stops: bool = True) -> None:
        self.error_count, self.flag_count = self.error_count + stops, self.flag_count + (not stops)
        if len(lines := self.errors if stops else self.flags) < MOST_LINES:
            lines.append(Line(place=place, column=column, message=message))
