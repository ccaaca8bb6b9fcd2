"""The tables of an export and their columns: the union of what the survey's versions ask."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from surveys import logic
from surveys.exports.contacts import contact_variables, ids_are_contacts
from surveys.exports.labels import Wordings
from surveys.exports.names import Naming
from surveys.logic.document import MEANINGS
from surveys.questionnaire.engine import form_of
from surveys.questionnaire.models import Kind, Question, Survey, Version
from surveys.questionnaire.recoding import labels_of, moved_codes
from surveys.waves.models import Wave

MOST_TICKS = 100
"""A multiple choice with more choices gets no column for each."""
FACTS = {
    "response_id": "Id of the response, which links the tables",
    "wave": "Wave",
    "sample": "First wave with these clusters or respondents",
    "weight": "Weight behind the survey's figures",
    "base_weight": "Weight before calibration",
    "stratum": "Stratum, within the sample",
    "cluster": "Cluster, within the stratum",
    "respondent_id": "Id of the respondent, the same in each wave",
    "case_code": "The team's own id for the respondent",
    "version": "Version of the questionnaire",
    "mode": "How the interview was held",
    "language": "Language of the interview, where known",
    "interviewer": "Interviewer's user name",
    "interviewed_on": "Day of the interview",
    "received_at": "When it was received, in UTC",
}
CONTACTS = {
    "contact_name": "Respondent's name",
    "contact_email": "Respondent's e-mail address",
    "contact_phone": "Respondent's phone number",
    "contact_address": "Respondent's address",
}
_FACT_KINDS = dict.fromkeys(("response_id", "weight", "base_weight", "respondent_id", "version"), Kind.NUMBER)
_FACT_KINDS["interviewed_on"] = Kind.DATE
_WHOLE = re.compile("0|-?[1-9][0-9]{0,8}")

Path = tuple[str, ...]
"""A repeat's name after those of the repeats around it. Empty for the responses themselves."""


@dataclass(eq=False)
class Column:
    name: str
    label: str
    kind: Kind
    role: Literal["fact", "contact", "row", "answer", "tick", "words", "twin"]
    """A `tick` is 1 if its choice was picked. `words` holds what was said in place of a number. A `twin` numbers
    codes that are text, for a program that can label only numbers."""
    source: str = ""
    """The fact, the contact detail, the repeat whose row it numbers, or the choice that it ticks."""
    asked: dict[int, Question] = field(default_factory=dict)
    """By version id, latest first."""
    labels: dict[str, str] = field(default_factory=dict)
    """By code. One that was relabelled has each of its labels, with the waves in which that holds."""
    missing: list[str] = field(default_factory=list)
    """The codes that stand for no answer in every version that has them."""
    recoded: dict[int, dict[str, str]] = field(default_factory=dict)
    """By version id: its codes that are written as others, so that a choice has one code in all versions."""
    derived: bool = False
    """Whether it is never asked but worked out for the results, as the categories of open answers are."""
    in_words: bool = False
    """Whether its choices are written by their labels."""

    def as_written(self, question: Question, by_code: dict[str, str]) -> dict[str, str]:
        """`by_code` has the codes of that question's version, and the result has the export's."""
        moved = self.recoded.get(question.version_id, {})
        return {moved.get(code, code): text for code, text in by_code.items()}


@dataclass(eq=False)
class Table:
    name: str
    path: Path
    columns: list[Column]


def plan_tables(
    survey: Survey, naming: Naming, *, contacts: bool, waves: Sequence[Wave] = (), language: str = "", only: int = 0
) -> list[Table]:
    """The responses first. Without `contacts`, the questions that hold such details are left out too.

    Labels are those of `waves`, or of all waves unless some are given, in the `language` of that name. With `only`,
    the names, codes and questions are those of the version with that id alone.
    """
    left_out, wordings = set() if contacts else contact_variables(survey), Wordings(survey, waves, language)
    versions = survey.versions.filter(pk=only) if only else survey.versions.exclude(number=None)
    answers: dict[Path, dict[int, Column]] = {(): {}}
    for version in versions.order_by("-number").defer("definition"):
        for path, question, asked in _questions(version, left_out):
            for depth in range(len(path) + 1):
                answers.setdefault(path[:depth], {})
            new = Column(question.name, question.label, Kind(question.variable.kind), "answer", derived=not asked)
            answers[path].setdefault(question.variable_id, new).asked[version.pk] = question
    titles = Naming(longest=31, pattern=r"[^\w-]", reserved={"codebook", "history"})
    names = titles.unique([path[-1] if path else "responses" for path in answers])
    tables = [
        _table(name, path, list(columns.values()), naming, wordings, contacts and not path)
        for name, (path, columns) in zip(names, answers.items(), strict=True)
    ]
    if not contacts and ids_are_contacts(survey):
        tables[0].columns = [each for each in tables[0].columns if (each.role, each.source) != ("fact", "case_code")]
    return tables


def meanings(question: Question) -> dict[str, str]:
    """What each code that is no answer stands for."""
    marked = {str(choice["code"]): choice["mark"] for choice in question.choices if "mark" in choice}
    return dict.fromkeys(question.missing_codes, "No answer") | {code: MEANINGS[mark] for code, mark in marked.items()}


def is_number(code: str) -> bool:
    return code.removeprefix("-").replace(".", "", 1).isdecimal() and code.isascii()


def _questions(version: Version, left_out: set[int]) -> Iterator[tuple[Path, Question, bool]]:
    """Each with the repeats around it, and whether the questionnaire has it."""
    # A version that an import generated has no repeats.
    variables = {} if version.batch_id else {each.name: each for each in logic.variables(form_of(version.pk))}
    names = {item["name"] for item in version.definition["items"]} if version.batch_id else variables.keys()
    for question in Question.objects.filter(version=version).select_related("variable").order_by("position"):
        question.version, variable = version, variables.get(question.name)
        if question.variable_id not in left_out:
            yield (variable.repeats if variable else ()), question, question.name in names


def _table(name: str, path: Path, answers: list[Column], naming: Naming, wordings: Wordings, contacts: bool) -> Table:
    facts = ["response_id"] if path else FACTS
    own = [Column(fact, FACTS[fact], _FACT_KINDS.get(fact, Kind.TEXT), "fact", fact) for fact in facts]
    own += [Column(f"{repeat}_row", f"Id of the row of {repeat}", Kind.NUMBER, "row", repeat) for repeat in path]
    own += [Column(detail, label, Kind.TEXT, "contact", detail) for detail, label in CONTACTS.items() if contacts]
    questions = {column.name.casefold() for column in answers}
    for column in own:
        column.name = f"survey_{column.name}" if column.name.casefold() in questions else column.name
    columns = own + [each for column in answers for each in _with_derived(column, naming, wordings)]
    # Questions have the first claim to their names.
    claims = sorted(columns, key=lambda column: column.role != "answer")
    for column, unique in zip(claims, naming.unique([column.name for column in claims]), strict=True):
        column.name = unique
    return Table(name, path, columns)


def _with_derived(column: Column, naming: Naming, wordings: Wordings) -> Iterator[Column]:
    if column.kind in (Kind.CHOICE, Kind.CHOICES):
        column.recoded = dict(moved_codes((pk, labels_of(question)) for pk, question in column.asked.items()))
    # Only now, so that a choice has the same code in every language's file.
    column.asked = wordings.translated(column.asked)
    codes = [
        (column.as_written(question, meanings(question)), column.as_written(question, labels_of(question)))
        for question in column.asked.values()
    ]
    said: dict[str, dict[int, str]] = {}
    for version, (missing, labels) in zip(column.asked, codes, strict=True):
        for code, label in (labels or missing).items():
            said.setdefault(code, {})[version] = label
    column.labels = {code: wordings.label(code, by_version) for code, by_version in said.items()}
    valid = {code for missing, labels in codes for code in labels.keys() - missing.keys()}
    column.missing = sorted({code for missing, _ in codes for code in missing} - valid)
    column.label = wordings.question({version: question.label for version, question in column.asked.items()})
    title = column.label or column.name
    yield column
    if column.kind == Kind.NUMBER and not all(map(is_number, column.missing)):
        yield Column(f"{column.name}_words", f"In place of a number: {title}", Kind.TEXT, "words", "", column.asked)
    if column.kind == Kind.CHOICE and not naming.labels_text and not all(map(_WHOLE.fullmatch, column.labels)):
        numbers = {code: str(number) for number, code in enumerate(column.labels, 1)}
        twin = Column(f"{column.name}_num", title, Kind.NUMBER, "twin", "", column.asked)
        twin.labels = {numbers[code]: label for code, label in column.labels.items()}
        twin.missing = [numbers[code] for code in column.missing if code in numbers]
        yield twin
    if column.kind == Kind.CHOICES and len(column.labels) <= MOST_TICKS:
        for code, label in column.labels.items():
            ticks = {"0": "Not chosen", "1": "Chosen"}
            tick = Column(f"{column.name}_{code}", f"{label}: {title}", Kind.NUMBER, "tick", code, column.asked, ticks)
            tick.recoded = column.recoded
            yield tick
