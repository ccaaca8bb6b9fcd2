"""Writes a questionnaire as an XLSForm."""

from collections.abc import Iterable, Iterator, Mapping

from surveys.logic.document import Choice, Comment, Group, Item, Question, Questionnaire, Settings
from surveys.logic.form.texts import texts_of
from surveys.logic.xlsform import columns
from surveys.logic.xlsform.sheets import Grid, write_sheets

Line = tuple[Item | Choice, dict[str, str]]
"""The filled cells of one row, with the part of the questionnaire that they describe."""


def write_xlsform(questionnaire: Questionnaire) -> bytes:
    """An .xlsx file. Lookup files are separate: see `write_lookup`."""
    labels = [f"label::{language}" for language in questionnaire.languages]
    # Our own columns are always written, so that reading the file again guesses nothing.
    survey = _grid(
        [cells for _, cells in survey_lines(questionnaire.items)], ["type", "name", *labels], columns.MISSING_CODES
    )
    sheets = {"survey": survey, "choices": _choice_grid(questionnaire.choice_lists, questionnaire.choice_comments)}
    if questionnaire.external_choice_lists:
        sheets["external_choices"] = _choice_grid(questionnaire.external_choice_lists, [])
    sheets["settings"] = _grid([settings_cells(questionnaire.settings)], columns.SETTINGS, [])
    return write_sheets(
        sheets | {name: grid for name, grid in questionnaire.other_sheets.items() if name not in sheets}
    )


def _choice_grid(lists: Mapping[str, list[Choice]], comments: list[dict[str, str]]) -> Grid:
    rows = [cells for _, cells in choice_lines(lists)]
    return _grid([*rows, *comments], ["list_name", "name"], ["missing_as", "exclusive"])


def _grid(rows: list[dict[str, str]], first: Iterable[str], last: Iterable[str]) -> Grid:
    usual = {name: at for at, name in enumerate(("type", "list_name", "name", *columns.QUESTION_TEXTS))}
    used = [header for row in rows for header in row if header not in last]
    headers = sorted(dict.fromkeys([*first, *used, *last]), key=lambda name: usual.get(name.partition("::")[0], 99))
    return [headers, *([row.get(header, "") for header in headers] for row in rows)]


def _filled(cells: Mapping[str, str]) -> dict[str, str]:
    return {header: cell for header, cell in cells.items() if cell}


def _text_cells(part: Question | Group | Choice) -> dict[str, str]:
    return {
        f"{column}::{language}" if language else column: wording
        for column, text in texts_of(part).items()
        for language, wording in text.items()
    }


def settings_cells(settings: Settings) -> dict[str, str]:
    return _filled(settings.extra | {column: getattr(settings, field) for column, field in columns.SETTINGS.items()})


def survey_lines(items: Iterable[Item]) -> Iterator[Line]:
    for item in items:
        if isinstance(item, Comment):
            yield item, dict(item.cells)
        elif isinstance(item, Question):
            yield item, _item_cells(item, _question_cells(item))
        else:
            own = {column: getattr(item, column) for column in columns.GROUP_CELLS}
            yield item, _item_cells(item, {"type": f"begin_{item.type}", **own})
            yield from survey_lines(item.items)
            yield item, {**item.closing, "type": f"end_{item.type}"}


def _item_cells(item: Question | Group, own: dict[str, str]) -> dict[str, str]:
    known = _filled({"name": item.name, **_text_cells(item), **own})
    return known | {header: cell for header, cell in _filled(item.extra).items() if header not in known}


def _question_cells(question: Question) -> dict[str, str]:
    kind = "dateTime" if question.type == "datetime" else question.type
    return {
        "type": " ".join(filter(None, [kind, question.choices, "or_other" * question.or_other])),
        **{column: getattr(question, column) for column in columns.QUESTION_CELLS},
        "parameters": " ".join(f"{name}={value}" for name, value in question.parameters.items()),
        **{
            column: " ".join(code for code, meant in question.missing.items() if meant == meaning)
            for column, meaning in columns.MISSING_CODES.items()
        },
    }


def choice_lines(lists: Mapping[str, list[Choice]]) -> Iterator[Line]:
    for name, choices in lists.items():
        for choice in choices:
            marks = {"missing_as": choice.missing or "", "exclusive": "yes" * choice.exclusive}
            yield (
                choice,
                _filled({**choice.extra, "list_name": name, "name": choice.name, **_text_cells(choice), **marks}),
            )
