"""Builds small forms for tests."""

import io
import json
from datetime import UTC, date, datetime

import xlsxwriter

from surveys.logic import Choice, Form, Group, Interview, Question, Questionnaire, check_answers

TODAY = date(2026, 3, 31)
NOW = datetime(2026, 3, 31, 9, 30, tzinfo=UTC)
LISTS = {
    "yes_no": [Choice(name="yes", label={"": "Yes"}), Choice(name="no", label={"": "No"})],
    "regions": [Choice(name="north"), Choice(name="south")],
    "towns": [
        Choice(name=town, label={"": town.title()}, extra={"region": region})
        for town, region in [("alta", "north"), ("bodo", "north"), ("moss", "south")]
    ],
    "fruit": [
        *(Choice(name=name) for name in ["apple", "fig", "kiwi", "lime", "pear", "plum"]),
        Choice(name="none", label={"": "None of these"}, exclusive=True),
        Choice(name="98", missing="dont_know"),
    ],
}


def ask(kind, name, label=None, **more):
    kind, _, choices = kind.partition(" ")
    return Question(type=kind, name=name, choices=choices, label={"": label or name}, **more)


def calculate(name, calculation, **more):
    return Question(type="calculate", name=name, calculation=calculation, **more)


def group(name, *items, **more):
    return Group(type="group", name=name, items=list(items), **more)


def repeat(name, *items, **more):
    return Group(type="repeat", name=name, items=list(items), **more)


def questionnaire(*items, **more):
    return Questionnaire(items=list(items), **{"choice_lists": LISTS, **more})


def form(*items, **more):
    return Form(questionnaire(*items, **more))


def check(compiled, answers, **more):
    return check_answers(compiled, answers, today=TODAY, **more)


def start(*items, **more):
    return Interview.start(form(*items, **more), now=NOW, seed="seed")


def resumed(interview, now=NOW):
    """The interview as the next request would find it."""
    return Interview(interview.form, json.loads(json.dumps(interview.state)), now=now)


def answer(interview, *texts):
    """Gives each text to the one question on each of the next pages."""
    for text in texts:
        assert interview.submit({interview.page().fields[0].path: text}), interview.errors


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "strings_to_formulas": False}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return file.getvalue()
