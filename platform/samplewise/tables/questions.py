"""What the reader asks when a file can be read in more than one way."""

from collections.abc import Sequence
from dataclasses import dataclass

from samplestats import InputError


@dataclass(frozen=True)
class Reading:
    value: str
    """The option's value that chooses this reading."""
    meaning: str
    """What the example then means, such as "3 April 2026"."""


@dataclass(frozen=True)
class Question:
    option: str
    """The field of `ReadOptions` that settles it."""
    column: str | None
    """The first column in doubt, or None if the doubt is about the whole file."""
    example: str
    readings: tuple[Reading, ...]
    place: str | None = None
    """Where the example stands, such as "line 2"."""

    @property
    def text(self) -> str:
        """The doubt as a clause: `column "Day" has "03/04/2026" in line 2`."""
        subject = "the file" if self.column is None else f'column "{self.column}"'
        return f'{subject} has "{self.example}"' + (f" in {self.place}" if self.place else "")


class AmbiguousTable(InputError):
    """A file with more than one reading. The message asks the first question; `questions` has one per option."""

    def __init__(self, questions: Sequence[Question]) -> None:
        first = questions[0]
        choices = " or ".join(f'"{reading.value}" for {reading.meaning}' for reading in first.readings)
        super().__init__(first.option, f"is needed: {first.text}. Give {choices}.")
        self.questions = tuple(questions)
        self.args = (self.questions,)  # What pickle and copy call the class with.
