"""What a trend is asked for, checked against the codebook and the reader's role."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from django.core.exceptions import PermissionDenied

from samplestats import InputError
from samplestats.core.parameters import suggest
from surveys.questionnaire.codebook import Codebook, Entry
from surveys.questionnaire.models import Kind
from surveys.weighting.scheme import read_range

Statistic = Literal["proportion", "mean"]

CODED = (Kind.CHOICE, Kind.CHOICES, Kind.NUMBER)
MOST_FILTERS, MOST_OVERLAPPING = 50, 30
NET = "net: "
"""Starts the level of a net. No choice's code has a space."""


@dataclass(frozen=True)
class Query:
    question: Entry
    statistic: Statistic
    by: Entry | None
    where: list[tuple[Entry, list[str]]]
    """Keeps those who gave one of the codes, for each question."""
    without_dont_know: bool
    nets: dict[str, list[str]] = field(default_factory=dict)
    """The question's, each with its codes."""
    edges: dict[int, list[float]] = field(default_factory=dict)
    """The bands that editors have set, by variable id."""
    compare: tuple[int, int] | None = None
    """Two waves' positions, whose change is wanted wherever they lie."""
    moves: bool = False
    """Whether to follow a panel between those two, or else the last two."""
    contrasts: bool = False
    """Whether to test the groups against each other. For a single wave."""

    @property
    def entries(self) -> list[Entry]:
        return [self.question, *filter(None, [self.by]), *(entry for entry, _ in self.where)]

    @property
    def key(self) -> object:
        filters = sorted((entry.variable_id, sorted(codes)) for entry, codes in self.where)
        by = self.by and self.by.variable_id
        more = [self.without_dont_know, self.nets, self.edges, self.compare, self.moves, self.contrasts]
        return self.question.variable_id, self.statistic, by, filters, more, [each.recoded for each in self.entries]

    def label_of(self, level: str) -> str:
        return level.removeprefix(NET) if level in self.nets else self.question.label_of(level)


def has_trend(entry: Entry, *, editor: bool) -> bool:
    """Free text and dates are single respondents' words, so only editors can have them counted."""
    return entry.kind in CODED or (editor and entry.kind != Kind.OTHER)


def leading_statistic(entry: Entry) -> Statistic | None:
    """What a page shows unless asked, where that is not the usual."""
    return "mean" if entry.is_bare_scale else None


def parse_query(
    codebook: Codebook,
    *,
    editor: bool,
    question: str,
    statistic: Statistic | None = None,
    by: str = "",
    where: Sequence[str] = (),
    without_dont_know: bool = False,
) -> Query:
    def find(name: str, parameter: str) -> Entry:
        entry = codebook.find(name, parameter)
        if entry.kind == Kind.OTHER:
            raise InputError(parameter, f'names "{entry.name}", whose answers cannot be counted. Choose another.')
        if not has_trend(entry, editor=editor):
            raise PermissionDenied(f"{entry.name} holds free text or dates, which only editors can see.")
        return entry

    asked, split = find(question, "question"), find(by, "by") if by else None
    if split is asked:
        raise InputError("by", f'names "{asked.name}", which is the question itself. Choose another to split by.')
    if split and split.kind == Kind.CHOICES and len(split.choices) > MOST_OVERLAPPING:
        raise InputError(
            "by", f'names "{split.name}", a multiple choice of over {MOST_OVERLAPPING}. Filter by it instead.'
        )
    if statistic == "mean" and not asked.has_mean:
        raise InputError("statistic", f'cannot be a mean: the answers to "{asked.name}" are not numbers.')
    if len(where) > MOST_FILTERS:
        raise InputError("where", f"has {len(where)} filters, and the limit is {MOST_FILTERS}.")
    filters: dict[int, tuple[Entry, list[str]]] = {}
    for text in where:
        name, _, code = text.partition(":")
        entry = find(name, "where")
        if entry.kind == Kind.NUMBER and read_range(code) is None:
            raise InputError("where", f'has "{code[:60]}" for "{entry.name}". Give a range, such as 18-34 or 65+.')
        if entry.kind in (Kind.CHOICE, Kind.CHOICES) and code not in entry.choices:
            hint = suggest(code, entry.choices) if editor else "Write it as QUESTION:CODE."
            raise InputError("where", f'has "{code[:60]}", which is not an answer to "{entry.name}". {hint}')
        filters.setdefault(entry.variable_id, (entry, []))[1].append(code)
    usual: Statistic = "mean" if asked.kind == Kind.NUMBER else "proportion"
    return Query(asked, statistic or usual, split, list(filters.values()), without_dont_know)
