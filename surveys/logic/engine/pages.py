"""What a page shows. Labels and hints are Markdown in which answers are quoted. All else is plain text."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from surveys.logic.document import MediaKind, Missing, Text
from surveys.logic.engine import routing
from surveys.logic.engine.cells import Cell
from surveys.logic.engine.conversions import answer_text
from surveys.logic.engine.rules import is_required
from surveys.logic.expressions.values import string
from surveys.logic.faults import Flag
from surveys.logic.form.nodes import SELECTS, Kind, Node
from surveys.logic.form.options import Option
from surveys.logic.form.texts import OUTPUT, texts_of

_MARKDOWN = re.compile(r"[\\*_\[\]#<&]")


@dataclass(frozen=True)
class Offer:
    """One choice on a page."""

    code: str
    label: str
    selected: bool
    exclusive: bool
    missing: Missing | None
    media: dict[MediaKind, str]


@dataclass(frozen=True)
class Field:
    path: str
    """The name under which to submit its answer."""
    name: str
    kind: Kind
    """Which control to draw. A select whose choices are not known, for want of its file, is `text`."""
    type: str
    label: str
    hint: str
    guidance_hint: str
    media: dict[MediaKind, str]
    appearance: list[str]
    parameters: dict[str, str]
    bounds: tuple[float, float, float] | None
    """A range's start, end and step."""
    required: bool
    read_only: bool
    value: str
    """What was just typed and refused, or else the answer so far. Several codes are parted by spaces."""
    saved: str
    """The answer so far."""
    automatic: bool
    """Whether another answer can change this one."""
    choices: list[Offer]
    missing: dict[str, Missing]
    """The typed codes that stand for no answer."""
    error: Flag | None


@dataclass(frozen=True)
class RowSummary:
    path: str
    number: int
    text: str
    """Its first few answers."""


@dataclass(frozen=True)
class Page:
    key: str
    kind: Literal["questions", "add_row", "end"]
    progress: float
    """From 0 to 1."""
    first: bool
    title: str = ""
    hint: str = ""
    media: dict[MediaKind, str] = field(default_factory=dict)
    trail: list[str] = field(default_factory=list)
    """The labels of the groups and rows around it, outermost first."""
    fields: list[Field] = field(default_factory=list)
    table: bool = False
    """Whether its selects share one list and are meant to be drawn as a grid."""
    rows: list[RowSummary] = field(default_factory=list)
    """On an `add_row` page, the rows so far."""
    row: str = ""
    """The path of the row that the page is in, if that row may be deleted."""
    live: bool = False
    """Whether an answer on it can change its other questions."""


def draw_page(page: Cell, typed: Mapping[str, str], errors: Mapping[str, Flag]) -> Page:
    item, prompt = page.node.item, routing.is_row_prompt(page)
    return Page(
        key=page.path,
        kind="add_row" if prompt else "questions",
        progress=routing.progress(page),
        first=next(routing.pages_from(page, -1), None) is None,
        title="" if page.node.shown else _heading(page),
        hint="" if page.node.shown else page.say(item.hint, _quote),
        media={} if page.node.shown or prompt else _media(page, item.media),
        trail=_trail(page),
        fields=[draw_field(cell, typed.get(cell.path), errors.get(cell.path)) for cell in routing.questions_on(page)],
        table=page.node.one_page and not prompt and "table-list" in item.appearance.split(),
        rows=[_summary(row) for row in page.rows()] if prompt else [],
        row=page.row.path[:-1] if not (prompt or page.row.repeat.count) else "",
        live=_is_live(page),
    )


def _quote(answer: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", answer)


def _is_live(page: Cell) -> bool:
    def follows_answers(node: Node) -> bool:
        wording = " ".join(text for texts in texts_of(node.item).values() for text in texts.values())
        grouped = node.parent is not page.node and node.conditional
        rules = (node.relevant, node.choice_filter, node.calculation, node.on_trigger, node.read_only)
        return grouped or any(rules) or bool(OUTPUT.search(wording))

    possible = routing.possible_questions(page)
    return len(possible) > 1 and any(follows_answers(cell.node) for cell in possible)


def _heading(cell: Cell) -> str:
    if routing.is_row_prompt(cell):
        # A repeat's label often shows an answer from its row, which the row that is yet to be added lacks.
        cell = cell.instance.next_row(cell)
        return cell.say(cell.node.item.label, _quote).strip()
    label = cell.say(cell.node.item.label, _quote)
    return f"{label} ({cell.row.number})".strip() if cell.is_row and cell.row.parent else label


def _trail(page: Cell) -> list[str]:
    around = page.parent()
    return [*_trail(around), *filter(None, [_heading(around)])] if around else []


def _summary(row: Cell) -> RowSummary:
    texts: list[str] = []
    for cell in row.instance.visible_cells(row):
        if cell.node.shown and cell.row is row.row and (text := answer_text(row.instance.answer(cell))):
            texts.append(row.code_label(cell.node, text) or text)
        if len(texts) == 3:
            break
    return RowSummary(row.path, row.row.number, ", ".join(texts))


def _media(cell: Cell, media: Mapping[MediaKind, Text]) -> dict[MediaKind, str]:
    return {kind: cell.say(names) for kind, names in media.items()}


def draw_field(cell: Cell, typed: str | None = None, error: Flag | None = None) -> Field:
    node, question, instance = cell.node, cell.node.question, cell.instance
    saved = answer_text(instance.answer(cell))
    value = saved if typed is None else typed
    choices = offers(cell, {value} if node.kind == "select_one" else set(value.split())) if node.source else []
    if node.choice_filter and node.source and typed is None:
        still_offered = {offer.code for offer in choices if offer.selected}
        value = value if value in still_offered else " ".join(code for code in value.split() if code in still_offered)
    return Field(
        path=cell.path,
        name=node.key,
        kind="text" if node.kind in SELECTS and not node.source else node.kind,
        type=question.type,
        label=cell.say(question.label, _quote),
        hint=cell.say(question.hint, _quote),
        guidance_hint=cell.say(question.guidance_hint, _quote),
        media=_media(cell, question.media),
        appearance=question.appearance.split(),
        parameters=dict(question.parameters),
        bounds=node.bounds,
        required=is_required(cell),
        read_only=not instance.editable(cell),
        value=value,
        saved=saved,
        automatic=bool(question.trigger) or node.once,
        choices=choices,
        missing=question.missing,
        error=error,
    )


def is_shuffled(cell: Cell) -> bool:
    return cell.node.source is not None and cell.node.question.parameters.get("randomize", "").lower() == "true"


def offers(cell: Cell, selected: set[str]) -> list[Offer]:
    assert cell.node.source
    options, column = cell.instance.offered(cell), cell.node.source.code_column
    if is_shuffled(cell):
        seed = string(cell.instance.evaluate(cell.node.seed, cell)) if cell.node.seed else ""
        seed = seed or f"{cell.instance.seed} {cell.path}"
        options = sorted(options, key=lambda option: _shuffled_place(option, option.cells.get(column, ""), seed))
    return [
        Offer(
            code=(code := option.cells.get(column, "")),
            label=cell.option_label(cell.node, option, _quote),
            selected=code in selected,
            exclusive=bool(option.choice and option.choice.exclusive),
            missing=option.choice.missing if option.choice else None,
            media=_media(cell, option.choice.media) if option.choice else {},
        )
        for option in options
    ]


def _shuffled_place(option: Option, code: str, seed: str) -> tuple[int, bytes]:
    """A hash gives the same order in every release, and whatever a filter takes out. Catch-all choices stay last."""
    if code == "other" or (option.choice and (option.choice.missing or option.choice.exclusive)):
        return option.number, b""
    return 0, hashlib.sha256(f"{seed} {code}".encode()).digest()
