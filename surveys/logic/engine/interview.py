"""One interview, a page at a time."""

import secrets
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, date, datetime

from surveys.logic.engine import routing
from surveys.logic.engine.cells import Answers, Cell
from surveys.logic.engine.draft import Draft, State
from surveys.logic.engine.entry import Entry, Typed, problem
from surveys.logic.engine.pages import Field, Page, draw_page, is_shuffled, offers
from surveys.logic.engine.rules import broken_rule
from surveys.logic.faults import AnswersError, Flag
from surveys.logic.form.compiled import Form
from surveys.logic.reading import Answer, Unreadable, read_answer

END = "~end"
"""The key of the page that follows the last question."""


class Interview:
    """Cheap to build on each request. It changes `state` in place, so save that afterwards."""

    def __init__(self, form: Form, state: State, *, now: datetime | None = None) -> None:
        self.form, self.state = form, state
        zone = datetime.fromisoformat(state["started"]).tzinfo
        self._draft = Draft(form, state, now or datetime.now(zone or UTC))
        self._typed: dict[str, str] = {}
        self.errors: dict[str, Flag] = {}
        """By path, why the last `submit` or `finish` was refused."""

    @classmethod
    def start(
        cls,
        form: Form,
        *,
        language: str | None = None,
        now: datetime | None = None,
        today: date | None = None,
        seed: str | None = None,
        given: Mapping[str, object] | None = None,
    ) -> "Interview":
        """Give `now` in the fieldwork's time zone. `given` presets metadata, hidden fields and answers, by path."""
        now = now or datetime.now(UTC)
        today = today or now.date()
        clock: dict[str, object] = {"start": now, "today": today}
        stamps = {node.key: clock[node.item.type] for node in form.stamps if node.item.type in clock}
        state = State(
            format=1, seed=seed or secrets.token_hex(16), started=now.isoformat(), today=today.isoformat(),
            language=form.languages[0].name, page=END, entered={}, preset=_presets(form, {**stamps, **(given or {})}),
            last_row={},
        )  # fmt: skip
        interview = cls(form, state, now=now)
        interview.set_language(language or "")
        interview._draft.hold_values(interview._draft.top)
        interview._move(interview._all_pages(1))
        return interview

    def set_language(self, name: str) -> None:
        """Takes a language's name or code. One that the form lacks changes nothing."""
        for language in self.form.languages:
            if name == language.name or (name and name == language.code):
                self.state["language"] = self._draft.language = language.name
                self._draft.changed()
                return

    def page(self) -> Page:
        if current := self._current():
            return draw_page(current, self._typed, self.errors)
        return Page(END, "end", 1.0, first=next(self._all_pages(-1), None) is None)

    def submit(self, typed: Typed) -> bool:
        """Takes the page's answers by field path, and moves on. On an `add_row` page it declines the row.

        A field that is left out is blank, except that a file stays. It returns False, and stays on the page, if an
        answer is refused or the answers reveal more on that page. The page's good answers are kept either way.
        """
        if not (page := self._current()):
            return True
        if moves := self._enter(page, typed):
            self._move(routing.pages_from(page, 1))
        return moves

    def waive(self, typed: Typed) -> bool:
        """As `submit`, but lets answers stand that break a rule. `waived` then lists them."""
        if self.submit(typed):
            return True
        self.state["waived"] = sorted({*self.state.get("waived", ()), *self.errors})
        return self.submit(typed)

    def waived(self) -> list[Flag]:
        cells = self._draft.visible_cells() if self.state.get("waived") else ()
        return [broken for cell in cells if (broken := broken_rule(cell)) and self._draft.waives(broken)]

    def save(self, typed: Typed) -> None:
        """Keeps the page's good answers and stays, as before going back or changing language. Blanks raise no error."""
        if page := self._current():
            self._enter(page, typed)
            self.errors = {path: error for path, error in self.errors.items() if not self._is_waiting(error)}
            self._typed = {path: text for path, text in self._typed.items() if path in self.errors}

    def _is_waiting(self, error: Flag) -> bool:
        """Whether the question has only yet to be answered, or answered again from a list that has changed."""
        node = self.form.by_key[error.question]
        return error.rule == "required" or (error.rule == "choice" and bool(node.choice_filter) and node.kind != "rank")

    def refuse(self, field: Field, text: str, message: str) -> None:
        """Has `page` show this text in the field, with the caller's reason for not taking it."""
        self._typed[field.path], self.errors[field.path] = text, Flag(field.name, field.path, "type", message)

    def _enter(self, page: Cell, typed: Typed) -> bool:
        entry = Entry(self._draft, page, typed)
        self._typed, self.errors = entry.refused_text, entry.errors
        self._hold(page)
        return not (entry.errors or entry.reveals)

    def back(self) -> None:
        current = self._current()
        if earlier := next(routing.pages_from(current, -1) if current else self._all_pages(-1), None):
            self._move([earlier])

    def go_to(self, key: str) -> bool:
        """Moves to a page, to a question's page or to a row's first page. False if there is now no such page."""
        cell = routing.cell_at(self._draft, key)
        page = cell and next(routing.pages_in(routing.page_of(cell), -1 if routing.is_row_prompt(cell) else 1), None)
        if page or key == END:
            self._move([page] if page else [])
        return bool(page) or key == END

    def add_row(self) -> bool:
        """On an `add_row` page, adds a row and moves into it. False on any other page, or when the repeat is full."""
        repeat = self._current()
        if not (repeat and routing.is_row_prompt(repeat) and self._draft.has_room(repeat)):
            return False
        self._draft.append_row(repeat)
        self._draft.changed()
        row = Cell(self._draft, repeat.node, self._draft.rows(repeat)[-1])
        self._draft.hold_values(row.row)
        self._move(routing.pages_in(row, 1), routing.pages_from(row, 1))
        return True

    def delete_row(self, path: str) -> bool:
        """Deletes a row such as `member[2]` and moves to its repeat's `add_row` page. False if it cannot be deleted."""
        row = routing.cell_at(self._draft, path)
        if not (row and row.is_row and row.row.parent) or row.node.count or not self._draft.visible(row):
            return False
        repeat = Cell(self._draft, row.node, row.row.parent)
        del self._draft.entered_rows(repeat)[row.row.number - 1]
        for kept in (self.state["preset"], self.state["last_row"]):
            for inner in [inner for inner in kept if inner.startswith(row.row.path)]:
                del kept[inner]
        self._draft.changed()
        self._move(routing.pages_in(repeat, -1), routing.pages_from(repeat, 1))
        return True

    def finish(self) -> Answers | None:
        """The answers to store. If one breaks a rule it gives None, and moves to that page with its `errors`."""
        draft = self._draft
        for cell in [cell for cell in draft.visible_cells() if cell.is_row]:
            draft.hold_values(cell.row)
        for page in self._all_pages(1):
            found = filter(None, map(problem, routing.questions_on(page)))
            if errors := {broken.path: broken for broken in found if not draft.waives(broken)}:
                self._move([page])
                self.errors = errors
                return None
        for node in self.form.stamps:
            if node.item.type == "end":
                self.state["preset"].setdefault(node.key, read_answer(node, draft.now))
        draft.changed()
        self._move()
        return self.answers()

    def answers(self) -> Answers:
        """The answers document so far. Hidden questions, and those not yet reached, are absent."""
        draft, ended = self._draft, self.state["page"] == END
        cells = list(draft.visible_cells())
        answered = [cell for cell in cells if cell.node.shown and cell.node.key in cell.row.answers]
        reached = {row.path for cell in answered for row in cell.row.chain()} | {""}
        repeats = {path.rpartition("[")[0] for path in reached}

        def belongs(cell: Cell) -> bool:
            if not ended and (
                cell.path not in repeats if routing.is_row_prompt(cell) else cell.row.path not in reached
            ):
                return False
            if not draft.editable(cell):
                return cell.node.item.type != "audit"
            # A choice that a changed earlier answer took off the list is waiting to be asked again.
            if cell.node.choice_filter and (broken := broken_rule(cell)) and broken.rule == "choice":
                return False
            return cell.node.key in cell.row.answers or (ended and draft.answer(cell) is not None)

        return draft.document([cell for cell in cells if belongs(cell)])

    def choice_orders(self) -> dict[str, list[str]]:
        """By path, the order in which each shuffled question that was asked showed its choices."""
        asked = [
            cell for cell in self._draft.visible_cells() if is_shuffled(cell) and cell.node.key in cell.row.answers
        ]
        return {cell.path: [offer.code for offer in offers(cell, set())] for cell in asked}

    def _all_pages(self, step: int) -> Iterator[Cell]:
        return routing.pages_in(Cell(self._draft, self.form.root, self._draft.top), step)

    def _current(self) -> Cell | None:
        return routing.cell_at(self._draft, self.state["page"])

    def _hold(self, page: Cell) -> None:
        for row in page.row.chain():
            self._draft.hold_values(row)

    def _move(self, *candidates: Iterable[Cell]) -> None:
        """Goes to the first of these pages, or to the end."""
        self._typed, self.errors = {}, {}
        page = next((page for pages in candidates for page in pages), None)
        self.state["page"] = page.path if page else END
        if page and page.row.parent:
            self._hold(page)


def _presets(form: Form, given: Mapping[str, object]) -> dict[str, Answer]:
    preset, problems = {}, []
    for path, value in given.items():
        node = form.by_key.get(name := path.rpartition("/")[2])
        if not (node and node.stored) or node.kind == "repeat":
            problems.append(Flag(name, path, "unknown", "The form has no such question."))
            continue
        try:
            preset[path] = read_answer(node, value)
        except Unreadable as error:
            problems.append(Flag(name, path, "type", str(error)))
    if problems:
        raise AnswersError(problems)
    return preset
