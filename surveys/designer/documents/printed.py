"""The questionnaire on paper, with its routing in words."""

from collections.abc import Iterable, Iterator
from typing import Any

from samplewise.documents.pdf import render_pdf
from surveys.designer.documents.codebook import subjects_in
from surveys.designer.editing.bench import shortened
from surveys.designer.editing.choices import choosers
from surveys.designer.editing.palette import is_table, kind_of
from surveys.designer.rules import Subjects
from surveys.logic import Group, Item, Question
from surveys.logic.document import MEANINGS, Text
from surveys.logic.renaming import cascade_of
from surveys.logic.translations import title_in
from surveys.questionnaire.drafts import Work

Block = dict[str, Any]
_MOST_CHOICES, _MOST_COLUMNS = 60, 11
_HOW = {
    "select_one": "Tick one.", "select_multiple": "Tick all that apply.", "rank": "Number them in order, from 1.",
    "date": "Year, month, day.", "time": "Hours and minutes.", "datetime": "Year, month, day and time.",
    "integer": "A whole number.", "decimal": "A number.", "text": "", "acknowledge": "", "note": "",
}  # fmt: skip


def questionnaire_pdf(work: Work, language: str) -> bytes:
    questionnaire = work.draft.questionnaire
    subjects, found = subjects_in(questionnaire, language)
    edition = [str(work.version or "Draft"), found.label if found.name else ""]
    data = {
        "title": title_in(questionnaire, found) or questionnaire.settings.title or work.survey.name,
        "edition": " · ".join(filter(None, edition)),
        "rtl": found.right_to_left,
        "blocks": list(_blocks(questionnaire.items, subjects)),
    }
    return render_pdf("questionnaire.typ", data)


def _blocks(items: Iterable[Item], subjects: Subjects) -> Iterator[Block]:
    for item in items:
        if isinstance(item, Group):
            yield from _group(item, subjects)
        elif isinstance(item, Question) and (subjects.number(item) or item.type == "note"):
            yield _question(item, subjects)
        elif isinstance(item, Question) and item.calculation and item.name in subjects.tested:
            yield {"kind": "aside", "text": f"Work out {item.name}: {subjects.in_words(item.calculation)}"}


def _said(text: Text, subjects: Subjects) -> str:
    return "\n".join(shortened(line, 5000) for line in subjects.say(text).splitlines())


def _group(group: Group, subjects: Subjects) -> Iterator[Block]:
    span, routing = subjects.span(group), []
    if span and (rule := subjects.in_words(group.relevant)):
        routing.append(f"Ask {span} only if {rule}. Otherwise go to {subjects.following(group)}.")
    if span and group.type == "repeat":
        times = f"as many times as {subjects.in_words(group.repeat_count)} says" if group.repeat_count else "as needed"
        routing.append(f"Repeat {span} {times}, on a new sheet each time.")
    elif not span and group.relevant:
        routing.append(f"Read only if {subjects.in_words(group.relevant)}.")
    if group.label or routing:
        heading = {"label": _said(group.label, subjects), "hint": _said(group.hint, subjects)}
        yield {"kind": "section", "routing": " ".join(routing), **heading}
    rows = choosers(group)
    plain = len(rows) == len(group.items) and not any(row.relevant or row.hint for row in rows)
    if is_table(group) and rows and plain and 0 < len(scale := _choices(rows[0], subjects)) <= _MOST_COLUMNS:
        statements = [[subjects.number(row), _said(row.label, subjects)] for row in rows]
        yield {"kind": "table", "choices": scale, "rows": statements, "round": rows[0].type == "select_one"}
    else:
        yield from _blocks(group.items, subjects)


def _choices(question: Question, subjects: Subjects) -> list[Block]:
    listed = subjects.questionnaire.choice_lists.get(question.choices, [])
    column, parent = cascade_of(question) or ("", "")
    parents = subjects.choices(subjects.questions[parent]) if parent in subjects.questions else {}
    found = []
    for choice in listed:
        only = (
            f"if {subjects.called(parent)} is “{label}”" if (label := parents.get(choice.extra.get(column, ""))) else ""
        )
        alone = "no other with this" if choice.exclusive and question.type == "select_multiple" else ""
        found.append(
            {"code": choice.name, "label": _said(choice.label, subjects) or choice.name, "note": only or alone}
        )
    line = f"{subjects.say({'': 'Other'})}: {'_' * 30}"
    other = [{"code": "other", "label": line, "note": ""}] if question.or_other else []
    return [each for each in found if not (other and each["code"] == "other")] + other


def _question(question: Question, subjects: Subjects) -> Block:
    choices, how = _choices(question, subjects), [_HOW.get(question.type, f"{kind_of(question).label}.")]
    if question.choices and not 0 < len(choices) <= _MOST_CHOICES:
        choices, how = [], [f"Write the code from the list {question.choices}."]
    if question.type == "range":
        bounds = {"start": "1", "end": "10"} | question.parameters
        how = [f"A number from {bounds['start']} to {bounds['end']}."]
    if question.choice_filter and not any(choice["note"].startswith("if ") for choice in choices):
        how.append(f"Offer only the choices for which {subjects.in_words(question.choice_filter)}.")
    if question.parameters.get("randomize", "").lower() == "true":
        how.append("Vary the order in which you read the choices.")
    how += [f"{MEANINGS[meaning]}: write {code}." for code, meaning in question.missing.items()]
    if check := subjects.check_in_words(question):
        how.append(f"Check: {_said(question.constraint_message, subjects).rstrip('.') or check}.")
    rule, verb = subjects.in_words(question.relevant), "Read" if question.type == "note" else "Ask"
    return {
        "kind": "question",
        "type": question.type,
        "number": subjects.number(question),
        "name": question.name,
        "label": _said(question.label, subjects),
        "hint": " ".join(filter(None, [_said(question.hint, subjects), _said(question.guidance_hint, subjects)])),
        "routing": rule and f"{verb} only if {rule}. Otherwise go to {subjects.following(question)}.",
        "how": " ".join(filter(None, how)),
        "choices": choices,
        "lines": 3 if "multiline" in question.appearance else 1,
    }
