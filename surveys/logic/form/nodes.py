"""The compiled tree of a form: one node for each question, group and repeat."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from surveys.logic.document import Group, Question, QuestionType
from surveys.logic.expressions.context import Closure
from surveys.logic.expressions.paths import Shortcut
from surveys.logic.expressions.syntax import Constant, Tree
from surveys.logic.form.options import Options

Kind = Literal[
    "select_one", "select_multiple", "rank", "text", "integer", "decimal", "date", "time", "datetime", "acknowledge",
    "geopoint", "geotrace", "geoshape", "file", "note", "group", "repeat",
]  # fmt: skip
"""What a node holds. Question types that are stored alike have one kind."""

KINDS: dict[QuestionType, Kind] = {
    "select_one": "select_one", "select_one_from_file": "select_one", "select_one_external": "select_one",
    "select_multiple": "select_multiple", "select_multiple_from_file": "select_multiple", "rank": "rank",
    "integer": "integer", "decimal": "decimal", "range": "decimal", "date": "date", "today": "date", "time": "time",
    "datetime": "datetime", "start": "datetime", "end": "datetime", "acknowledge": "acknowledge",
    "geopoint": "geopoint", "start-geopoint": "geopoint", "background-geopoint": "geopoint",
    "geotrace": "geotrace", "geoshape": "geoshape", "note": "note", "csv-external": "note",
    "image": "file", "audio": "file", "video": "file", "file": "file", "background-audio": "file", "audit": "file",
}  # fmt: skip
"""Every other type is text."""
SELECTS = ("select_one", "select_multiple", "rank")
METADATA = ("start", "end", "today", "deviceid", "phonenumber", "username", "email", "simserial", "subscriberid",
            "start-geopoint", "background-geopoint", "background-audio", "audit")  # fmt: skip
UNSEEN = (*METADATA, "calculate", "hidden", "csv-external")


@dataclass(frozen=True)
class Expression:
    tree: Tree
    run: Closure
    depth: int
    calls: frozenset[str]
    drawn: bool
    """Whether it would give another value if it were worked out again later, or away from the device."""
    clocked: bool
    """Whether it is drawn only in that it reads `now()`."""


@dataclass(frozen=True)
class Source:
    """Where a question's choices come from: a table, or the answers to a question in a repeat."""

    table: Options | None = None
    answers_to: "Node | None" = None
    code_column: str = "name"
    label_column: str = "label"


@dataclass(eq=False, repr=False)
class Node:
    item: Question | Group
    origin: Question | Group
    """The item itself, or the one that implies it, as `or_other` implies a text field."""
    kind: Kind
    parent: "Node | None"
    name: str
    key: str
    """Its name in an answers document."""
    index: int = 0
    """Its place among its parent's children."""
    repeats: tuple["Node", ...] = ()
    """The repeats around it, outermost first. A repeat is not among its own."""
    children: list["Node"] = field(default_factory=list)
    conditional: bool = False
    """Whether it, or anything around it, has a rule of relevance."""
    shown: bool = False
    one_page: bool = False
    pages_before: int = 0
    pages: int = 0

    relevant: Expression | None = None
    required: Expression | None = None
    read_only: Expression | None = None
    constraint: Expression | None = None
    calculation: Expression | None = None
    on_trigger: Expression | None = None
    default: Expression | None = None
    choice_filter: Expression | None = None
    filter_shortcut: Shortcut | None = None
    seed: Expression | None = None
    count: Expression | None = None
    grows: bool = False
    """Whether its count looks at its own rows, to repeat for as long as a condition holds."""
    source: Source | None = None
    """None for a select means that its choices are not known here, so any code is taken."""
    reads_end: bool = False
    """Whether its calculation reads the end time, which a device knows only if the interview was saved before."""
    draws: set["Node"] = field(default_factory=set)
    """The drawn calculations that its own calculation or skip rule reads, directly or through others."""
    bounds: tuple[float, float, float] | None = None
    """A range's start, end and step."""
    triggers: list["Node"] = field(default_factory=list)
    """The questions that are set when this one changes."""
    counted: list["Node"] = field(default_factory=list)
    """The repeats whose number of rows is worked out from this question."""

    @property
    def question(self) -> Question:
        assert isinstance(self.item, Question)
        return self.item

    @property
    def stored(self) -> bool:
        """Whether it has an entry in an answers document."""
        return self.kind not in ("note", "group")

    @cached_property
    def matters_blank(self) -> bool:
        """Whether it has logic to run, or holds others, when it has no answer. Only for a form that is compiled."""
        return isinstance(self.item, Group) or any((self.relevant, self.required, self.calculation, self.default))

    @property
    def fixed_default(self) -> str | None:
        return str(self.default.tree.value) if self.default and isinstance(self.default.tree, Constant) else None

    @property
    def once(self) -> bool:
        return self.calculation is not None and "once" in self.calculation.calls
