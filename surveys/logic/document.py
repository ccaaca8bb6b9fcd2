"""The questionnaire as it is stored and edited. A draft may be faulty: `find_faults` says how."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from surveys.logic import limits

Cell = Annotated[str, StringConstraints(pattern=r"^[^\x00]*$", max_length=limits.CELL_LENGTH)]
"""Any text but NUL, which PostgreSQL cannot store."""
Cells = dict[Cell, Cell]
Text = dict[Cell, Cell]
"""Wording by language name. The key "" holds wording that names no language."""

Missing = Literal["dont_know", "refused", "not_applicable"]
MEANINGS: dict[str, str] = {"dont_know": "Don't know", "refused": "Refused", "not_applicable": "Not applicable"}
MediaKind = Literal["image", "big-image", "audio", "video"]
QuestionType = Literal[
    "select_one", "select_multiple", "rank", "select_one_from_file", "select_multiple_from_file", "select_one_external",
    "text", "integer", "decimal", "range", "date", "time", "datetime", "note", "acknowledge", "barcode",
    "geopoint", "geotrace", "geoshape", "image", "audio", "video", "file", "calculate", "hidden",
    "start", "end", "today", "deviceid", "phonenumber", "username", "email", "simserial", "subscriberid",
    "start-geopoint", "background-geopoint", "background-audio", "audit", "csv-external",
]  # fmt: skip


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Choice(_Part):
    name: Cell
    """The code that is stored."""
    label: Text = {}
    media: dict[MediaKind, Text] = {}
    missing: Missing | None = None
    exclusive: bool = False
    """In a multiple choice, it cannot be picked along with another."""
    extra: Cells = {}
    """Other columns, which choice filters read."""


class _Named(_Part):
    name: Cell
    label: Text = {}
    hint: Text = {}
    media: dict[MediaKind, Text] = {}
    relevant: Cell = ""
    read_only: Cell = ""
    appearance: Cell = ""
    extra: Cells = {}
    """XLSForm columns that have no field here."""
    from_menus: list[Literal["relevant", "constraint"]] = Field(default=[], exclude_if=lambda columns: not columns)
    """What the designer's menus wrote, and so rewrite when non-answers are marked. XLSForm does not carry it."""


class Question(_Named):
    type: QuestionType
    choices: Cell = ""
    """A choice list's name, a lookup file's name, or `${question}` for the answers given in a repeat."""
    or_other: bool = False
    choice_filter: Cell = ""
    guidance_hint: Text = {}
    required: Cell = ""
    """`yes`, `no` or an expression, as is `read_only`."""
    required_message: Text = {}
    constraint: Cell = ""
    constraint_message: Text = {}
    calculation: Cell = ""
    trigger: Cell = ""
    default: Cell = ""
    parameters: Cells = {}
    """Such as `randomize`, or a range's `start`, `end` and `step`."""
    missing: dict[Cell, Missing] = {}
    """Typed codes, such as -99, that stand for no answer."""


class Group(_Named):
    type: Literal["group", "repeat"]
    repeat_count: Cell = ""
    items: list["Item"] = []
    closing: Cells = {}
    """The other cells of the XLSForm row that ends it."""


class Comment(_Part):
    """An XLSForm row that is disabled or only a remark. It is kept for export and does nothing."""

    type: Literal["comment"] = "comment"
    cells: Cells


Item = Annotated[Question | Group | Comment, Field(discriminator="type")]
Group.model_rebuild()


class Settings(_Part):
    title: Cell = ""
    form_id: Cell = ""
    version: Cell = ""
    default_language: Cell = ""
    extra: Cells = {}


class Table(_Part):
    columns: list[Cell]
    rows: list[list[Cell]]


class Questionnaire(_Part):
    format: Literal[1] = 1
    settings: Settings = Settings()
    languages: list[Cell] = []
    items: list[Item] = []
    choice_lists: dict[Cell, list[Choice]] = {}
    external_choice_lists: dict[Cell, list[Choice]] = {}
    """The lists of `select_one_external` questions."""
    lookups: dict[Cell, Table] = {}
    """CSV files by file name, for file-based choices, `pulldata` and `instance`."""
    choice_comments: list[Cells] = []
    """Rows of the choices sheet that belong to no list."""
    other_sheets: dict[Cell, list[list[Cell]]] = {}


def walk(items: Iterable[Item]) -> Iterator[Question | Group]:
    """Every question and group in order, each group before what it holds."""
    for item in items:
        if not isinstance(item, Comment):
            yield item
        if isinstance(item, Group):
            yield from walk(item.items)


def wording(text: Text, language: str, default_language: str = "") -> str:
    """The text in a language or, where that translation is missing, in the nearest one that has it."""
    return text.get(language) or text.get("") or text.get(default_language) or next(filter(None, text.values()), "")


def yes_or_no(cell: str) -> bool | None:
    """What a cell such as `required` says, or None if it holds something else."""
    word = cell.strip().lower()
    return True if word in ("yes", "true", "true()") else False if word in ("", "no", "false", "false()") else None
