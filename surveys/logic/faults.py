"""What can be wrong with a questionnaire, and with answers to it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Fault:
    """One reason that a questionnaire cannot be used. `row` is known when it came from a file."""

    message: str
    sheet: str = ""
    row: int | None = None
    column: str = ""
    name: str = ""
    """The question, group or choice list at fault."""

    def __str__(self) -> str:
        place = [self.sheet and f"{self.sheet} sheet", self.row and f"row {self.row}", self.name, self.column]
        where = ", ".join(str(part) for part in place if part)
        return f"{where}: {self.message}" if where else self.message


class FormError(ValueError):
    """A questionnaire or lookup file is refused. `faults` lists every reason."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = list(faults)
        super().__init__("\n".join(map(str, self.faults)))


Rule = Literal[
    "required",
    "constraint",
    "choice",
    "exclusive",
    "range",
    "hidden",
    "calculation",
    "rows",
    "logic",
    "type",
    "unknown",
]


@dataclass(frozen=True)
class Flag:
    """One rule of the form that an answer breaks."""

    question: str
    path: str
    """The question with the ids of its rows, such as `member[2]/age`."""
    rule: Rule
    message: str
    value: str = ""
    """What was given, where it is not among the stored answers."""

    @property
    def waivable(self) -> bool:
        """Whether the answer could be stored in spite of it."""
        return self.rule in ("required", "constraint", "exclusive", "range")

    def __str__(self) -> str:
        return f"{self.path}: {self.message}" if self.path else self.message


class AnswersError(ValueError):
    """Answers that cannot be stored. `problems` lists every reason."""

    def __init__(self, problems: Iterable[Flag]) -> None:
        self.problems = list(problems)
        super().__init__("\n".join(map(str, self.problems)))
