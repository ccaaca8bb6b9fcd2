"""Edits to what one question or group says and does."""

from typing import Literal

from pydantic import JsonValue

from samplestats import InputError
from surveys.designer.checks import MEASURES, Limits, follow_choices
from surveys.designer.editing.bench import Bench, Command, free
from surveys.designer.editing.choices import ChoiceEntry, choosers, give_list, list_of, set_choices
from surveys.designer.editing.palette import FROM_FILE, WITH_LIST, is_table
from surveys.designer.guards import follow_codes
from surveys.logic import Group, Item, Question, limits
from surveys.logic.document import Cell, Text
from surveys.logic.form.nodes import UNSEEN
from surveys.logic.recoding import allow_for_several
from surveys.logic.xlsform.non_answers import typed_codes

_FAMILIES = (WITH_LIST, FROM_FILE, ("integer", "decimal"))


class Statement(Command):
    """A row of a Likert table."""

    label: Text
    name: Cell = ""
    """Left empty, a name is made from the wording."""
    was: Cell = ""
    """Its name until now, unless it is new."""
    required: Cell | None = None


class Update(Command):
    action: Literal["update"]
    item: str
    fields: dict[str, JsonValue] = {}
    """Fields of the stored question or group, each replaced whole."""
    name: Cell | None = None
    """A new name, or "" to make one from the wording."""
    choices: list[ChoiceEntry] | None = None
    statements: list[Statement] | None = None

    def apply(self, bench: Bench) -> str:
        item = bench.select(self.item)
        had_list = list_of(item)
        self._set_fields(bench, item)
        if self.statements is not None:
            _set_statements(bench, item, self.statements)
        if self.choices is not None and (name := list_of(item)):
            set_choices(bench, name, self.choices)
        elif self.choices and not had_list:
            raise InputError("choices", "can be given only for a question that has a choice list.")
        if self.name is not None:
            _rename(bench, item, self.name.strip() or bench.name_for(item.label, "question", item.name))
        follow_choices(bench.questionnaire)
        bench.drop_unused({had_list} - {list_of(item)})
        return f"Edit {bench.title(item)}"

    def _set_fields(self, bench: Bench, item: Question | Group) -> None:
        if self.fields.keys() & {"name", "items"}:
            raise InputError("fields", "cannot hold name or items. Give name beside it, and move questions one by one.")
        before = item.model_copy()
        checked = type(item).model_validate(item.model_dump(exclude={"items"}) | self.fields)
        for field in self.fields:
            setattr(item, field, getattr(checked, field))
        unchanged = [column for column in before.from_menus if getattr(item, column) == getattr(before, column)]
        written = checked.from_menus if "from_menus" in self.fields else []
        item.from_menus = sorted(column for column in {*unchanged, *written} if getattr(item, column, ""))
        if not (isinstance(item, Question) and isinstance(before, Question)):
            return
        if item.type != before.type:
            _fit_to_type(bench, item, before)
        elif (
            item.missing != before.missing
            and item.constraint == before.constraint
            and (kept := Limits.of(before, bench.questionnaire))
        ):
            item.constraint = kept.expression(item.type, item.missing)
        _mark_worded_codes(bench, item, before)
        if item.missing != before.missing:
            follow_codes(bench.questionnaire, before)


def _mark_worded_codes(bench: Bench, question: Question, before: Question) -> None:
    """Wording such as "Enter -99 if refused" marks its code, until the designer gives another for that meaning."""
    now, earlier = typed_codes(question), typed_codes(before)
    replaced = {code for code in earlier.keys() - now.keys() if earlier[code] in now.values()}
    kept = {code: meaning for code, meaning in question.missing.items() if code not in replaced}
    worded = {
        code: meaning
        for code, meaning in now.items()
        if code not in earlier or (code in before.missing and meaning not in kept.values())
    }
    if (missing := worded | kept) != question.missing:
        if bounds := Limits.of(question, bench.questionnaire):
            question.constraint = bounds.expression(question.type, missing)
        question.missing = missing


def _fit_to_type(bench: Bench, question: Question, before: Question) -> None:
    """Takes away what only suited the old type."""
    if not any(question.type in family and before.type in family for family in _FAMILIES):
        blank = Question(type=question.type, name=question.name)
        for field in ("choices", "choice_filter", "parameters", "appearance", "constraint", "default", "missing"):
            if getattr(question, field) == getattr(before, field):
                setattr(question, field, getattr(blank, field))
    elif question.type.startswith("select_multiple"):
        allow_for_several(bench.questionnaire, question)
    elif (
        question.type not in MEASURES
        and question.constraint == before.constraint
        and Limits.of(before, bench.questionnaire)
    ):
        question.constraint = ""  # Nobody could pick at least two of a single choice.
    question.or_other &= question.type in ("select_one", "select_multiple")
    if question.type in UNSEEN or question.type == "note":
        question.required = ""
    if question.type in WITH_LIST and not question.choices:
        give_list(bench, question, [])


def _rename(bench: Bench, item: Question | Group, name: str) -> None:
    """A list that is named after its only question follows it."""
    lists, old = bench.questionnaire.choice_lists, item.name
    bench.rename(item, name)
    if isinstance(item, Question) and item.choices == old != name and old in lists and len(bench.users_of(old)) == 1:
        give_list(bench, item, lists[old])
        bench.drop_unused([old])


def _set_statements(bench: Bench, table: Question | Group, statements: list[Statement]) -> None:
    """Fills in each statement's name, and makes the statements the table's rows."""
    rows = choosers(table)
    if not (isinstance(table, Group) and is_table(table) and rows and 0 < len(statements) <= limits.TABLE_ROWS):
        raise InputError("statements", f"are for a Likert table, which has from 1 to {limits.TABLE_ROWS} of them.")
    waiting = {row.name: row for row in rows}
    others: list[Item] = [each for each in table.items if not any(each is row for row in rows)]
    taken, kept = bench.names_in_use(), []
    for statement in statements:
        if not (row := waiting.pop(statement.was, None)):
            row = Question(type=rows[0].type, name=free("row", taken), choices=rows[0].choices)
            row.required = rows[0].required
            taken.add(row.name)
        row.label = statement.label
        row.required = row.required if statement.required is None else statement.required
        kept.append(row)
    if [id(row) for row in kept] != [id(row) for row in rows]:
        table.items = [*others, *kept]
    for statement, row in zip(statements, kept, strict=True):
        bench.rename(row, statement.name.strip() or bench.name_for(row.label, "row", row.name))
        statement.name = row.name


class Dismiss(Command):
    """Sets a piece of advice aside by its key, or with `restore` brings it back."""

    action: Literal["dismiss"]
    advice: Cell
    restore: bool = False
    item: str = ""

    def apply(self, bench: Bench) -> str:
        if self.item:
            bench.select(self.item)
        others = set(bench.draft.dismissed) - {self.advice}
        bench.draft.dismissed = sorted(others if self.restore else others | {self.advice})
        return "Restore advice" if self.restore else "Dismiss advice"


class RemoveLookup(Command):
    action: Literal["remove_lookup"]
    name: str

    def apply(self, bench: Bench) -> str:
        if bench.questionnaire.lookups.pop(self.name, None) is None:
            raise InputError("name", "is not a file of this questionnaire.")
        return f"Remove {self.name}"
