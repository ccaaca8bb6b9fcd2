"""Converts a questionnaire to the XForm that devices run, and lists what stands in the way."""

import re
import time
from bisect import bisect_left
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass

from surveys.logic.document import Choice, Comment, Group, Question, Questionnaire, Settings, wording, yes_or_no
from surveys.logic.faults import Fault, FormError
from surveys.logic.form.compiled import Form
from surveys.logic.form.texts import texts_of
from surveys.logic.xlsform.columns import MISSING_CODES
from surveys.logic.xlsform.lookups import write_lookup
from surveys.logic.xlsform.writer import Line, choice_lines, settings_cells, survey_lines

# With these a device would encrypt its interviews, send them elsewhere, or leave out what identifies their fields.
_UNSERVED_SETTINGS = ("public_key", "submission_url", "omit_instanceid", "flat")
_UNSERVED_COLUMNS = ("missing_as", "exclusive", "save_to", *MISSING_CODES)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ROW = re.compile(r"\[row : ([0-9]+)\] ?")
_SECONDS_FOR_MORE_FAULTS = 10


@dataclass(frozen=True)
class XForm:
    xml: str
    files: dict[str, bytes]
    """The CSV files that its manifest must list, by name."""


@dataclass(frozen=True, eq=False)
class _Row:
    """A row for pyxform. Each setting is one of its own."""

    sheet: str
    part: Question | Group | Choice | Settings
    cells: dict[str, str]
    plain: dict[str, str]
    """A stand-in that pyxform has nothing against."""

    @property
    def name(self) -> str:
        return self.cells.get("list_name", "") if isinstance(self.part, Choice | Settings) else self.part.name

    def fault(self, message: str, numbers: Mapping[int, int]) -> Fault:
        column = next(iter(self.cells)) if self.sheet == "settings" else ""
        return Fault(_ROW.sub("", message), self.sheet, numbers.get(id(self.part)), column, self.name)


class _Refused(Exception):
    """By pyxform, in its words."""


def write_xform(questionnaire: Questionnaire, *, form_id: str = "", version: str = "") -> XForm:
    """`form_id` and `version` replace the form's own. Raises FormError if pyxform refuses it."""
    rows = _rows(questionnaire, {"form_id": form_id, "version": version})
    try:
        xml, itemsets = _convert(rows)
    except _Refused:
        raise FormError(_pyxform_faults(rows, {}, set())) from None
    files = {name: write_lookup(table) for name, table in questionnaire.lookups.items()}
    return XForm(xml, files | ({"itemsets.csv": itemsets.encode()} if itemsets else {}))


def find_faults(
    questionnaire: Questionnaire,
    rows: Mapping[int, int] | None = None,
    *,
    through_pyxform: bool = True,
    known: Sequence[Fault] = (),
) -> list[Fault]:
    """Every reason that it cannot be published, `known` ones first. pyxform, which is slower, has the last word."""
    faults, numbers = list(known), rows or {}
    try:
        if not Form(questionnaire, rows).nodes:
            return [*faults, Fault("The form has no questions. Add at least one.", "survey")]
    except FormError as error:
        faults += error.faults
    if not through_pyxform:
        return faults
    served, places = _rows(questionnaire, {}), {(fault.sheet, fault.row or fault.name) for fault in faults}
    faulty = {row for row in served if (row.sheet, numbers.get(id(row.part)) or row.name) in places}
    return faults + _pyxform_faults(served, numbers, faulty)


def _pyxform_faults(rows: list[_Row], numbers: Mapping[int, int], faulty: set[_Row]) -> list[Fault]:
    """pyxform stops at its first fault, so each faulty row is set aside in turn to reach the next."""
    faults, aside, deadline = list[Fault](), set(faulty), time.monotonic() + _SECONDS_FOR_MORE_FAULTS

    def refusal(also_aside: Sequence[_Row] = ()) -> str:
        try:
            _convert(rows, {*aside, *also_aside})
        except _Refused as error:
            return str(error)
        return ""

    def cause_of(message: str) -> _Row | None:
        """For a message that names no row: the first row that brings it back."""
        suspects = [row for row in rows if row not in aside and row.cells != row.plain]

        def returns(last_kept: int) -> bool:
            return time.monotonic() > deadline or refusal(suspects[last_kept + 1 :]) == message

        at = -1 if returns(-1) else bisect_left(range(len(suspects)), True, key=returns)
        return suspects[at] if at >= 0 and time.monotonic() <= deadline else None

    while message := refusal():
        if not (row := _named_in(message, rows, aside) or cause_of(message)):
            # It lies in no one row, and so may only echo a fault that is listed already.
            return faults if faulty else [*faults, Fault(message, "survey")]
        faults.append(row.fault(message, numbers))
        aside.add(row)
        if time.monotonic() > deadline:
            break
    return faults


def _named_in(message: str, rows: list[_Row], aside: Container[_Row]) -> _Row | None:
    """pyxform counts the rows that it was given, which leave out empty and disabled ones."""
    sheet = next((name for name in ("choices", "settings") if f"On the '{name}' sheet" in message), "survey")
    numbers, listed = _ROW.findall(message)[:1], [row for row in rows if row.sheet == sheet != "settings"]
    return next((row for at, row in enumerate(listed, 2) if str(at) in numbers and row not in aside), None)


def _rows(questionnaire: Questionnaire, overrides: Mapping[str, str]) -> list[_Row]:
    """Choices come last: of a question and a choice that do not go together, the choice is then the one at fault."""
    from pyxform.parsing.expression import is_xml_tag

    settings = settings_cells(questionnaire.settings) | {name: value for name, value in overrides.items() if value}
    rows = [
        _Row("settings", questionnaire.settings, {name: _NOT_XML.sub(" ", value)}, {})
        for name, value in settings.items()
        if name.lower() not in _UNSERVED_SETTINGS
    ]
    lines = {
        "survey": survey_lines(questionnaire.items),
        "choices": choice_lines(questionnaire.choice_lists),
        "external_choices": choice_lines(questionnaire.external_choice_lists),
    }
    names = {"meta"}
    for sheet, (part, written) in ((name, line) for name in lines for line in lines[name]):
        if isinstance(part, Comment):
            continue
        cells, spare = _served((part, written), questionnaire), f"stand_in_{len(rows)}"
        if isinstance(part, Choice):
            plain = {"list_name": cells["list_name"], "name": spare, "label": spare}
        elif cells["type"].startswith("end_"):
            plain = cells
        else:
            # It keeps its name where it can, so that what refers to it stays sound.
            usable = is_xml_tag(part.name) and part.name.lower() not in names
            kind = cells["type"] if isinstance(part, Group) else "text"
            plain = {"type": kind, "name": part.name if usable else spare, "label": spare}
            names.add(part.name.lower())
        rows.append(_Row(sheet, part, cells, plain))
    return rows


def _convert(rows: Sequence[_Row], aside: Container[_Row] = ()) -> tuple[str, str | None]:
    # Loading pyxform would take a fifth of every process's start-up.
    from pyxform.errors import PyXFormError
    from pyxform.xls2xform import convert

    sheets: dict[str, list[dict[str, str]]] = {"survey": [], "choices": [], "external_choices": [], "settings": []}
    for row in rows:
        sheets[row.sheet].append(dict(row.plain if row in aside else row.cells))
    sheets["settings"] = [{name: value for cells in sheets["settings"] for name, value in cells.items()}]
    headers = {f"{name}_header": [dict.fromkeys(key for row in sheet for key in row)] for name, sheet in sheets.items()}
    try:
        result = convert({**sheets, **headers, "sheet_names": list(sheets)})
    except PyXFormError as error:
        raise _Refused(str(error)) from None
    except Exception as error:
        # pyxform reads unknown columns as parts of its own objects, and fails on them in many ways.
        message = f"It cannot be converted for devices ({error}). Rename or remove its unusual columns."
        raise _Refused(message) from error
    return result.xform, result.itemsets


def _served(line: Line, questionnaire: Questionnaire) -> dict[str, str]:
    part, cells = line[0], {name: cell for name, cell in line[1].items() if name not in _UNSERVED_COLUMNS}
    for column in ("required", "read_only", "relevant"):
        if column in cells and (answer := yes_or_no(cells[column])) is not None:
            cells[column] = "true()" if answer else "false()"
    assert not isinstance(part, Comment)
    if isinstance(part, Group) and cells["type"].startswith("end_"):
        return {"type": cells["type"]}
    # Where a translation is missing a device would show only a dash.
    for column, text in texts_of(part).items():
        for language in questionnaire.languages if text.keys() - {""} else ():
            if found := wording(text, language, questionnaire.settings.default_language):
                cells[f"{column}::{language}"] = found
    if isinstance(part, Question) and part.type == "select_multiple":
        codes = [choice.name for choice in questionnaire.choice_lists.get(part.choices, []) if choice.exclusive]
        if alone := " or ".join(
            f'selected(., "{code}")' if "'" in code else f"selected(., '{code}')" for code in codes
        ):
            rule = f"count-selected(.) = 1 or not({alone})"
            cells["constraint"] = f"({part.constraint}) and ({rule})" if part.constraint else rule
    return {name: _NOT_XML.sub(" ", cell) for name, cell in cells.items()}
