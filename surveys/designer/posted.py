"""Reads the editor's form as an edit. A field that the form did not hold stays as it is."""

from collections.abc import Iterator
from typing import Any

from django.http import QueryDict

from samplestats import InputError
from surveys.designer.checks import MEASURES, Limits
from surveys.designer.editing import Edit, read_edit
from surveys.designer.editing.palette import FROM_FILE
from surveys.designer.editor import Editor, mark_of
from surveys.logic import Choice, Question, Table
from surveys.logic.conditions import NUMBER
from surveys.logic.document import MEANINGS, Text
from surveys.logic.renaming import EXPRESSIONS
from surveys.logic.translations import WORDED

_MENUS = {"rule": "relevant", "check": "constraint"}


def update_from(posted: QueryDict, editor: Editor) -> Edit:
    """`rule-from` and `check-from` say whether the menus were used last, or else the expression counts."""
    item = editor.item
    sent = {name: str(posted[name]).replace("\r\n", "\n").strip() for name in posted}
    fields: dict[str, Any] = {
        name: sent[name] for name in (*EXPRESSIONS, "type", "default") if name in sent and hasattr(item, name)
    }
    for column in WORDED:
        if column in sent and hasattr(item, column):
            fields[column] = _worded(editor, getattr(item, column), sent[column])
    for language, stored in editor.translations:
        if (typed := sent.get(f"label:{language.name}", stored).strip()) != stored.strip():
            label = fields.get("label", item.label) | {language.name: typed}
            fields["label"] = {name: words for name, words in label.items() if words}
    if "appearance" in sent:
        looks = [*sent["appearance"].split(), *sent.get("look", "").split()]
        fields["appearance"] = item.appearance if set(looks) == set(item.appearance.split()) else " ".join(looks)
    if sent.get("rule-from") == "menus":
        rows = zip(*(posted.getlist(f"rule-{part}") for part in ("question", "test", "value")), strict=False)
        fields["relevant"] = editor.subjects.expression(rows, "or" if sent.get("rule-join") == "or" else "and")
    if isinstance(item, Question):
        fields |= _of_question(sent, item, editor)
    if written := [column for zone, column in _MENUS.items() if sent.get(f"{zone}-from") == "menus"]:
        fields["from_menus"] = written
    edit: dict[str, object] = {"action": "update", "item": editor.key, "fields": fields, "name": sent.get("name")}
    if "has-choices" in sent:
        edit["choices"] = list(_choices(posted, editor))
    if "statement-label" in sent:
        changed = "must" in sent and bool(sent["must"]) != editor.required
        required = {"required": sent["must"]} if changed else {}
        edit["statements"] = [statement | required for statement in _statements(posted, editor)]
    return read_edit(edit)


def _worded(editor: Editor, text: Text, typed: str) -> Text:
    changed = text | {editor.slot(text): typed}
    return (
        text if typed == editor.own(text).strip() else {language: words for language, words in changed.items() if words}
    )


def _of_question(sent: dict[str, str], question: Question, editor: Editor) -> dict[str, Any]:
    parameters = question.parameters | {
        name.removeprefix("parameter-"): value for name, value in sent.items() if name.startswith("parameter-")
    }
    fields: dict[str, Any] = {}
    if "must" in sent and bool(sent["must"]) != editor.required:
        fields["required"] = sent["must"]
    if "or_other" in sent:
        fields["or_other"] = bool(sent["or_other"])
    if "dont_know" in sent:
        fields["missing"] = {code: mark for mark in MEANINGS for code in sent.get(mark, "").split()}
        if not all(NUMBER.fullmatch(code) for code in fields["missing"].keys() - question.missing.keys()):
            raise InputError("missing", "must be numbers, such as -99, with spaces between them.")
    if sent.get("check-from") == "menus" and question.type in MEASURES:
        limits = Limits(sent.get("least", ""), sent.get("most", ""))
        fields["constraint"] = limits.expression(question.type, fields.get("missing", question.missing))
    if question.type in FROM_FILE and sent.get("file", question.choices) != question.choices:
        fields["choices"] = sent["file"]
        parameters |= _likely_columns(editor.subjects.questionnaire.lookups.get(sent["file"]))
    if "parent" in sent:
        column = sent.get("parent-column") or (editor.cascade[0] if editor.cascade else _parent_column(sent, editor))
        if ((column, sent["parent"]) if sent["parent"] else None) != editor.cascade:
            fields["choice_filter"] = f"{column} = ${{{sent['parent']}}}" if sent["parent"] else ""
    return fields | {"parameters": {name: value for name, value in parameters.items() if value}}


def _likely_columns(table: Table | None) -> dict[str, str]:
    if not (table and table.columns):
        return {}
    named = {column.lower(): column for column in table.columns}
    code = named.get("code") or named.get("id") or named.get("name") or table.columns[0]
    return {"value": code, "label": named.get("label") or named.get("name") or code}


def _parent_column(sent: dict[str, str], editor: Editor) -> str:
    columns = editor.columns or ["parent"]
    return next((column for column in columns if column.lower() == sent["parent"].lower()), columns[-1])


def _rows(posted: QueryDict, kind: str, *parts: str) -> Iterator[list[str]]:
    """Those with wording or a code."""
    for row in zip(*(posted.getlist(f"{kind}-{part}") for part in ("label", "code", *parts)), strict=False):
        if row[0].strip() or row[1].strip():
            yield [cell.strip() for cell in row]


def filled_rows(posted: QueryDict, kind: str) -> list[str]:
    """The ids of the rows that the edit takes, in its order."""
    return [row[-1] for row in _rows(posted, kind, "id")]


def _choices(posted: QueryDict, editor: Editor) -> Iterator[dict[str, Any]]:
    earlier = {choice.name: choice for choice in editor.choices or []}
    for label, code, was, mark, parent in _rows(posted, "choice", "was", "mark", "parent"):
        old = earlier.pop(was, Choice(name=""))
        entry = old.model_dump() | {"name": code, "was": was, "label": _worded(editor, old.label, label)}
        if mark != mark_of(old):
            entry |= {"missing": None if mark in ("", "exclusive") else mark, "exclusive": bool(mark)}
        if editor.cascade and editor.parent_choices:
            entry["extra"] = {name: cell for name, cell in (old.extra | {editor.cascade[0]: parent}).items() if cell}
        yield entry


def _statements(posted: QueryDict, editor: Editor) -> Iterator[dict[str, Any]]:
    rows = list(_rows(posted, "statement", "was")) or [["", "", posted.get("statement-was", "")]]
    for label, name, was in rows:
        old = editor.subjects.questions.get(was)
        yield {"label": _worded(editor, old.label if old else {}, label), "name": name, "was": was}
