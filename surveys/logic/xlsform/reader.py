"""Reads an XLSForm into a questionnaire."""

import re

from surveys.logic import limits
from surveys.logic.document import (
    Choice,
    Comment,
    Group,
    Item,
    Missing,
    Question,
    Questionnaire,
    Settings,
    Text,
    yes_or_no,
)
from surveys.logic.faults import Fault, FormError
from surveys.logic.xlsform import columns, non_answers
from surveys.logic.xlsform.columns import Languages, Records, read_records
from surveys.logic.xlsform.question_types import BOUNDARY, ReadType, read_type, unknown_type
from surveys.logic.xlsform.sheets import read_sheets
from surveys.logic.xlsform.xform import find_faults

_PARAMETER = re.compile(r"([\w-]+) *= *([^\s,;=]+)")


def read_xlsform(data: bytes) -> Questionnaire:
    """Reads an .xlsx, .xls or .ods file. Raises FormError with every fault, by sheet and row."""
    sheets = read_sheets(data)
    titles = {"_".join(title.lower().split()): title for title in sheets}
    if len(sheets) == 1:
        titles = {"survey": next(iter(sheets))}
    if "survey" not in titles:
        raise FormError([Fault(f"The workbook has no sheet named survey, only {', '.join(sheets)}. Rename one.")])
    reader, languages = _Reader(), Languages()
    records = {
        name: read_records(name, sheets.pop(titles.get(name, ""), []), languages, reader.faults)
        for name in columns.HEADERS
    }
    if not records["survey"].headers:
        raise FormError(reader.faults)
    if len(records["survey"].rows) > limits.SURVEY_ROWS:
        raise FormError([Fault(f"The sheet has over {limits.SURVEY_ROWS:,} rows. Split the form up.", "survey")])
    labels = [header for header in records["survey"].headers if header.startswith("label::")]
    questionnaire = Questionnaire(
        settings=_settings(records["settings"], languages),
        languages=list(dict.fromkeys(header.removeprefix("label::") for header in labels)),
        items=reader.items(records["survey"]),
        choice_lists=reader.lists("choices", records["choices"]),
        external_choice_lists=reader.lists("external_choices", records["external_choices"]),
        choice_comments=reader.choice_comments,
        other_sheets=sheets,
    )
    reader.rows[id(questionnaire.settings)] = next(iter(records["settings"].rows), 2)
    if faults := find_faults(questionnaire, reader.rows, known=reader.faults):
        raise FormError(sorted(faults, key=lambda fault: (fault.sheet != "survey", fault.sheet, fault.row or 0)))
    return questionnaire


def _settings(records: Records, languages: Languages) -> Settings:
    cells = next(iter(records.rows.values()), {})
    cells["default_language"] = languages.spelled(cells.get("default_language", ""))
    return Settings(**{field: cells.pop(column, "") for column, field in columns.SETTINGS.items()}, extra=cells)


def _take_text(cells: dict[str, str], column: str) -> Text:
    headers = [header for header in cells if header.partition("::")[0] == column]
    return {header.partition("::")[2]: cells.pop(header) for header in headers}


def _take(cells: dict[str, str], texts: tuple[str, ...], plain: tuple[str, ...]) -> dict[str, object]:
    """Takes the named columns out of a row. What is left in it becomes `extra`."""
    return {
        **{column: _take_text(cells, column) for column in texts},
        **{column: cells.pop(column, "") for column in ("name", *plain)},
        "media": {kind: text for kind in columns.MEDIA if (text := _take_text(cells, kind))},
        "extra": cells,
    }


class _Reader:
    def __init__(self) -> None:
        self.faults: list[Fault] = []
        self.rows: dict[int, int] = {}
        self.choice_comments: list[dict[str, str]] = []

    def items(self, records: Records) -> list[Item]:
        top: list[Item] = []
        open_groups: list[Group] = []
        marked = any(column in records.headers for column in columns.MISSING_CODES)
        for number, cells in records.rows.items():
            siblings = open_groups[-1].items if open_groups else top
            filled = {header.partition("::")[0] for header in cells}
            if yes_or_no(cells.get("disabled", "")) or filled.isdisjoint(("type", "name", "label")):
                siblings.append(Comment(cells=cells))
                continue
            written = " ".join(cells.pop("type", "").split())
            boundary = BOUNDARY.fullmatch(written)
            if boundary and boundary[1].lower() == "end":
                self._close(open_groups, boundary[2].lower(), number, cells)
                continue
            if boundary:
                if len(open_groups) == limits.GROUP_DEPTH:
                    message = f"Groups and repeats are nested over {limits.GROUP_DEPTH} deep. End some of them."
                    raise FormError([*self.faults, Fault(message, "survey", number, "type")])
                fields = _take(cells, columns.GROUP_TEXTS, columns.GROUP_CELLS)
                open_groups.append(Group.model_validate({"type": boundary[2].lower(), **fields}))
            siblings.append(open_groups[-1] if boundary else self._question(written, cells, number, marked))
            self.rows[id(siblings[-1])] = number
        for group in open_groups:
            message = f"This {group.type} is never ended. Add an end_{group.type} row."
            self.faults.append(Fault(message, "survey", self.rows[id(group)], "type", group.name))
        return top

    def _close(self, open_groups: list[Group], kind: str, number: int, cells: dict[str, str]) -> None:
        if not open_groups:
            self.faults.append(
                Fault(f"No {kind} is open here. Delete the row, or begin one.", "survey", number, "type")
            )
            return
        group = open_groups.pop()
        group.closing = cells
        if group.type != kind:
            message = f"The {group.type} “{group.name}” is still open here. End it with end_{group.type}."
            self.faults.append(Fault(message, "survey", number, "type"))

    def _question(self, written: str, cells: dict[str, str], number: int, marked: bool) -> Question:
        if not (read := read_type(written)):
            self.faults.append(Fault(unknown_type(written), "survey", number, "type", cells.get("name", "")))
            # A stand-in lets the rest of the row, and the rows that refer to it, be checked too.
            read = ReadType("hidden")
        if read.type in ("note", "audit"):
            cells.setdefault("name", "audit" if read.type == "audit" else f"generated_note_name_{number}")
        parameters = cells.pop("parameters", "")
        if _PARAMETER.sub("", parameters).strip(" ,;\n"):
            self.faults.append(
                Fault("Write parameters as name=value, parted by spaces.", "survey", number, "parameters")
            )
        codes = {code: kind for column, kind in columns.MISSING_CODES.items() for code in cells.pop(column, "").split()}
        question = Question.model_validate(
            {
                **read._asdict(),
                **_take(cells, columns.QUESTION_TEXTS, columns.QUESTION_CELLS),
                "parameters": {name.lower(): value for name, value in _PARAMETER.findall(parameters)},
            }
        )
        question.missing = codes if marked else non_answers.typed_codes(question)
        return question

    def lists(self, sheet: str, records: Records) -> dict[str, list[Choice]]:
        lists: dict[str, list[Choice]] = {}
        for number, cells in records.rows.items():
            if "list_name" not in cells:
                self.choice_comments.append(cells)
                continue
            siblings = lists.setdefault(cells.pop("list_name"), [])
            missing, exclusive = self._marks(sheet, number, cells)
            choice = Choice.model_validate({**_take(cells, ("label",), ()), "exclusive": exclusive})
            choice.missing = missing if "missing_as" in records.headers else non_answers.meaning_of_label(choice.label)
            siblings.append(choice)
            self.rows[id(choice)] = number
        return lists

    def _marks(self, sheet: str, number: int, cells: dict[str, str]) -> tuple[Missing | None, bool]:
        written = cells.pop("missing_as", "")
        missing = non_answers.meaning_of_label({"": written.replace("_", " ")})
        if written and not missing:
            message = "Write dont_know, refused or not_applicable, or leave it empty."
            self.faults.append(Fault(message, sheet, number, "missing_as"))
        written = cells.pop("exclusive", "")
        exclusive = {"1": True, "0": False}.get(written, yes_or_no(written))
        if exclusive is None:
            self.faults.append(Fault("Write yes or no, or leave it empty.", sheet, number, "exclusive"))
        return missing, bool(exclusive)
