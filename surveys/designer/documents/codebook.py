"""Every variable that a questionnaire's answers hold, with its codes and who is asked."""

from dataclasses import dataclass
from io import BytesIO

import pandas as pd

from samplewise.documents.spreadsheets import write_xlsx
from samplewise.errors import Conflict
from surveys import logic
from surveys.designer.editing.palette import kind_of
from surveys.designer.rules import Subjects
from surveys.logic.document import MEANINGS
from surveys.logic.form.nodes import Node
from surveys.logic.form.texts import languages_of


@dataclass(frozen=True)
class Code:
    code: str
    label: str
    counts_as: str
    """Empty for a real answer."""


@dataclass(frozen=True)
class Entry:
    name: str
    number: str
    wording: str
    type: str
    repeat: str
    asked_if: str
    check: str
    calculation: str
    codes: list[Code]


def subjects_in(questionnaire: logic.Questionnaire, language: str) -> tuple[Subjects, logic.Language]:
    """In the language of that name or code, or else in the default one."""
    languages = languages_of(questionnaire)
    found = next((each for each in languages if language and language in (each.name, each.code)), languages[0])
    return Subjects(questionnaire, found.name), found


def entries_of(questionnaire: logic.Questionnaire, language: str) -> list[Entry]:
    try:
        form = logic.Form(questionnaire)
    except logic.FormError:
        raise Conflict("The draft has faults. Correct them in the designer, and then it has a codebook.") from None
    subjects, _ = subjects_in(questionnaire, language)
    return [_entry(variable, form.by_key[variable.name], subjects) for variable in logic.variables(form)]


def _entry(variable: logic.Variable, node: Node, subjects: Subjects) -> Entry:
    labels = {each.name: subjects.say(each.label) for each in variable.choices}
    labels |= {code: "" for code in variable.missing if code not in labels}
    return Entry(
        name=variable.name,
        number=subjects.number(node.item),
        wording=subjects.say(variable.label),
        type=kind_of(node.item).label,
        repeat=" › ".join(variable.repeats),
        asked_if="; and ".join(_conditions(node, subjects)),
        check=subjects.check_in_words(node.question),
        calculation=node.question.calculation,
        codes=[Code(code, label, MEANINGS.get(variable.missing.get(code, ""), "")) for code, label in labels.items()],
    )


def _conditions(node: Node, subjects: Subjects) -> list[str]:
    own = subjects.in_words(node.item.relevant)
    if node.origin is not node.item and node.item.relevant:
        own = f"“Other” is chosen at {subjects.called(node.origin.name)}"
    return [*_conditions(node.parent, subjects), *filter(None, [own])] if node.parent else []


def codebook_workbook(entries: list[Entry]) -> bytes:
    columns = {
        "Variable": "name", "Number": "number", "Wording": "wording", "Type": "type", "In repeat": "repeat",
        "Asked if": "asked_if", "Check": "check", "Calculation": "calculation",
    }  # fmt: skip
    variables = [[getattr(entry, field) for field in columns.values()] for entry in entries]
    codes = [[entry.name, each.code, each.label, each.counts_as] for entry in entries for each in entry.codes]
    sheets = {
        "Variables": pd.DataFrame(variables, columns=list(columns)),
        "Codes": pd.DataFrame(codes, columns=["Variable", "Code", "Label", "Counts as"]),
    }
    write_xlsx(sheets, file := BytesIO())
    return file.getvalue()
