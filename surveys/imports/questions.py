"""A file's other columns as questions, and the questionnaire that they amount to."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from samplestats import InputError
from samplestats.core.columns import level_text, levels
from samplewise.tables import Table
from surveys.imports.coding import MOST_CHOICES, choices_of, kind_of, number_in, one_spelling
from surveys.imports.layout import Layout
from surveys.imports.sample import Sample, refuse_rows
from surveys.logic import document
from surveys.logic.xlsform.non_answers import meaning_of_label
from surveys.questionnaire.codebook import Codebook, Entry, question_name
from surveys.questionnaire.models import Choice, Kind, Question

_TYPES: dict[Kind, document.QuestionType] = {
    Kind.CHOICE: "select_one",
    Kind.CHOICES: "select_multiple",
    Kind.NUMBER: "decimal",
    Kind.DATE: "date",
}


@dataclass(frozen=True)
class Column:
    question: Question
    kind: Kind
    answers: list[object]
    """Its different answers, as they are stored. The last is None."""
    positions: NDArray[np.int32]
    """Each row's place in `answers`: -1 for a blank."""


def read_questions(table: Table, layout: Layout, sample: Sample, codebook: Codebook) -> list[Column]:
    """A column that the survey has already keeps its kind, and the labels and missing codes that the file lacks."""
    missing = layout.codes_by_column(list(table.frame.columns))
    columns, taken = [], set[str]()
    for header in table.frame.columns:
        roles = {role for role, name in sample.columns.items() if name == header}
        # A stratum or a mode is often also something to split by, such as a region.
        if roles - {"strata", "mode"} or (roles and table.frame[header].nunique() > MOST_CHOICES // 4):
            continue
        known = codebook.named(header)
        name = known.name if known else question_name(header)
        while name.casefold() in taken:
            name += "_"
            known = codebook.named(name)
        taken.add(name.casefold())
        columns.append(_column(table, header, name, known, missing[header], grouping=bool(roles)))
    if not any(len(column.answers) > 1 for column in columns):
        raise InputError(
            None, "The file has no answers besides the columns that you named. Add the questions' columns."
        )
    return [column for column in columns if len(column.answers) > 1]


def questionnaire_of(columns: list[Column], title: str) -> document.Questionnaire:
    made = document.Questionnaire(settings=document.Settings(title=title))
    for column in columns:
        question = column.question
        item = document.Question(
            name=question.name, type=_TYPES.get(column.kind, "text"), label={"": question.label or question.name}
        )
        if question.choices:
            item.choices = question.name
            made.choice_lists[question.name] = [
                document.Choice(name=str(choice["code"]), label={"": choice["label"]}, missing=choice.get("mark"))
                for choice in question.choices
            ]
        else:
            item.missing = dict.fromkeys(question.missing_codes, "dont_know")
        made.items.append(item)
    return made


def _column(table: Table, header: str, name: str, known: Entry | None, missing: set[str], *, grouping: bool) -> Column:
    cells = table.frame[header]
    positions, found = levels(cells)
    texts = [level_text(level) for level in found]
    labels = {level_text(code): _storable(label) for code, label in table.value_labels.get(header, {}).items()}
    missing = missing | {level_text(code) for code in table.missing_codes.get(header, [])}
    missing |= known.missing_codes if known else set()

    def refuse(wrong: list[bool], problem: str, remedy: str) -> None:
        if any(wrong):
            refuse_rows(table, np.array([*wrong, False])[positions], header, role=None, problem=problem, remedy=remedy)

    refuse(["\0" in text for text in texts], "has a NUL character", "Remove it.")
    refuse([isinstance(level, float) and math.isinf(level) for level in found], "is infinite", "Correct or clear it.")
    numbers = [number_in(level) for level in found]
    words = [text for text, number in zip(texts, numbers, strict=True) if number is None]
    wordings = ({text: text for text in words} if len(words) <= MOST_CHOICES else {}) | labels
    marked = {code for code, wording in wordings.items() if meaning_of_label({"": wording})}
    no_answer = missing | marked
    real = {text: number for text, number in zip(texts, numbers, strict=True) if text not in no_answer}
    kind: Kind
    if known and known.kind != Kind.OTHER:
        kind = known.kind
    elif cells.dtype.kind == "M":
        kind = Kind.DATE
    else:
        kind = Kind.CHOICE if grouping else kind_of(real, labels, int((positions >= 0).sum()))

    answers: list[object] = list(texts)
    if kind == Kind.NUMBER:
        missing |= marked
        refuse(
            [number is None and text not in missing for text, number in zip(texts, numbers, strict=True)],
            'has "{}"',
            "In this survey it holds numbers. Correct that, give it as a missing code, or rename the column.",
        )
        answers = [text if number is None else number for text, number in zip(texts, numbers, strict=True)]
    choices: list[Choice] = []
    if kind in (Kind.CHOICE, Kind.CHOICES):
        counts = np.bincount(positions + 1)[1:].tolist()
        if kind == Kind.CHOICE:
            picks = [[code] for code in one_spelling(texts, counts, {*labels, *missing}, known)]
        else:
            picks = [text.split() for text in texts]
        answers = [pick if kind == Kind.CHOICES else pick[0] for pick in picks]
        choices = choices_of(picks, counts, labels, missing, known, header, _last_offered(known))
    label = table.labels.get(header) or (known.label if known else "") or ("" if header == name else header)
    question = Question(name=name, label=_storable(label), choices=choices, missing_codes=sorted(missing))
    return Column(question, kind, [*answers, None], positions.astype(np.int32))


def _last_offered(known: Entry | None) -> set[str]:
    asked = Question.objects.filter(variable=known.variable_id if known else 0, version__number__isnull=False)
    choices = asked.order_by("-version__number").values_list("choices", flat=True).first() if known else None
    return {str(choice["code"]) for choice in choices or []}


def _storable(text: str) -> str:
    return text.replace("\0", "")
