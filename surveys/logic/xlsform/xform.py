"""Converts a questionnaire to the XForm that devices run, and lists what stands in the way."""

import re
import time
from bisect import bisect_left
from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import dataclass, replace

from pyxform.errors import PyXFormError
from pyxform.xls2xform import convert

from surveys.logic.document import Comment, Group, Question, Questionnaire, walk, wording, yes_or_no
from surveys.logic.faults import Fault, FormError
from surveys.logic.form.compiled import Form
from surveys.logic.form.texts import texts_of
from surveys.logic.xlsform.lookups import write_lookup
from surveys.logic.xlsform.writer import Line, choice_lines, settings_cells, survey_lines

# With these a device would encrypt its interviews, send them elsewhere, or leave out what identifies their fields.
_UNSERVED_SETTINGS = ("public_key", "submission_url", "omit_instanceid", "flat")
_UNSERVED_COLUMNS = ("missing_as", "exclusive", "save_to", "dont_know_code", "refused_code")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SECONDS_FOR_MORE_FAULTS = 10


@dataclass(frozen=True)
class XForm:
    xml: str
    files: dict[str, bytes]
    """The CSV files that its manifest must list, by name."""


def write_xform(questionnaire: Questionnaire, *, form_id: str = "", version: str = "") -> XForm:
    """`form_id` and `version` replace the form's own. Raises FormError if pyxform refuses it."""
    xml, itemsets = _convert(questionnaire, {"form_id": form_id, "version": version}, {})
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
    faults = list(known)
    try:
        if not Form(questionnaire, rows).nodes:
            return [*faults, Fault("The form has no questions. Add at least one.", "survey")]
    except FormError as error:
        faults += error.faults
    if not through_pyxform:
        return faults
    faulty = {fault.name for fault in faults}
    more = _pyxform_faults(questionnaire, rows or {}, faulty)
    # What pyxform cannot pin on a question that is otherwise sound may only echo a fault that is listed already.
    new = [fault for fault in more if fault.sheet == "survey" and fault.name and fault.name not in faulty]
    return faults + new if faults else more


def _pyxform_faults(questionnaire: Questionnaire, rows: Mapping[int, int], faulty: Collection[str]) -> list[Fault]:
    """pyxform stops at its first fault, so each faulty question is set aside in turn to reach the next."""
    questions = [item for item in walk(questionnaire.items) if isinstance(item, Question)]
    names = [question.name for question in questions]
    faults: dict[str, Fault] = {}
    deadline = time.monotonic() + _SECONDS_FOR_MORE_FAULTS

    def first_fault(set_aside: Sequence[str] = ()) -> Fault | None:
        try:
            _convert(questionnaire, {}, rows, set_aside={*faulty, *faults, *set_aside})
        except FormError as error:
            return error.faults[0]
        return None

    while fault := first_fault():
        if not fault.name and first_fault(names) != fault:
            # Some messages name no row. The culprit is the first question that brings the message back.
            at = bisect_left(range(len(names)), True, key=lambda kept: first_fault(names[kept + 1 :]) == fault)
            fault = replace(fault, name=names[at], row=rows.get(id(questions[at])))
        if faults.setdefault(fault.name, fault) is not fault or time.monotonic() > deadline:
            break
    return list(faults.values())


def _convert(
    questionnaire: Questionnaire, overrides: dict[str, str], rows: Mapping[int, int], set_aside: Container[str] = ()
) -> tuple[str, str | None]:
    lines = {
        "survey": [line for line in survey_lines(questionnaire.items) if not isinstance(line[0], Comment)],
        "choices": list(choice_lines(questionnaire.choice_lists)),
        "external_choices": list(choice_lines(questionnaire.external_choice_lists)),
    }
    sheets = {name: [_served(line, questionnaire) for line in sheet] for name, sheet in lines.items()}
    for at, (part, _) in enumerate(lines["survey"]):
        if isinstance(part, Question) and part.name in set_aside:
            sheets["survey"][at] = {"type": "text", "name": part.name, "label": part.name}
    settings = settings_cells(questionnaire.settings) | {name: value for name, value in overrides.items() if value}
    sheets["settings"] = [
        {name: _NOT_XML.sub(" ", value) for name, value in settings.items() if name.lower() not in _UNSERVED_SETTINGS}
    ]
    headers = {f"{name}_header": [dict.fromkeys(key for row in sheet for key in row)] for name, sheet in sheets.items()}
    try:
        result = convert({**sheets, **headers, "sheet_names": list(sheets)})
    except PyXFormError as error:
        raise FormError([_located(str(error), lines, rows)]) from None
    except Exception as error:
        # pyxform reads unknown columns as parts of its own objects, and fails on them in many ways.
        message = f"The form cannot be converted for devices ({error}). Rename or remove its unusual columns."
        raise FormError([Fault(message, "survey")]) from error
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


def _located(message: str, lines: Mapping[str, list[Line]], rows: Mapping[int, int]) -> Fault:
    """pyxform counts the rows that it was given, which leave out empty and disabled ones."""
    sheet = next((name for name in ("choices", "settings") if f"On the '{name}' sheet" in message), "survey")
    found = re.search(r"\[row : ([0-9]+)\] ?", message)
    parts = [part for part, _ in lines.get(sheet, []) if not isinstance(part, Comment)]
    if found and 0 <= int(found[1]) - 2 < len(parts):
        part = parts[int(found[1]) - 2]
        return Fault(message.replace(found[0], ""), sheet, rows.get(id(part)), name=part.name)
    if mentioned := next((part for part in parts if f"'{part.name}'" in message), None):
        return Fault(message, sheet, rows.get(id(mentioned)), name=mentioned.name)
    return Fault(message, sheet)
