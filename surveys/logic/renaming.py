"""Keeps expressions and wording pointing at the same questions when their names change."""

import re
from collections.abc import Iterable, Mapping

from surveys.logic.document import Choice, Group, Question, Questionnaire, Text, walk
from surveys.logic.expressions.syntax import STRAIGHT_QUOTES
from surveys.logic.form.texts import texts_of

EXPRESSIONS = (
    "relevant", "read_only", "required", "constraint", "calculation", "choice_filter", "trigger", "repeat_count",
)  # fmt: skip
_REFERENCE = re.compile(r"(\$\{(?:last-saved#)?)([^{}]+)\}")
_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|\$\{[^{}]*\}|[^\W\d][\w.:\-]*(?:\s*\()?|[0-9][0-9.]*|\.\.?|\S""")


def rename_everywhere(questionnaire: Questionnaire, names: Mapping[str, str]) -> None:
    """Rewrites what refers to the old names. The questions' own names are left to the caller."""
    rename_in(walk(questionnaire.items), names)
    _in_cells(questionnaire.settings.extra, names)
    for choices in questionnaire.choice_lists.values():
        for choice in choices:
            _in_texts(choice, names)


def rename_in(items: Iterable[Question | Group], names: Mapping[str, str]) -> None:
    for item in items:
        for column in EXPRESSIONS:
            if text := getattr(item, column, ""):
                setattr(item, column, renamed(text, names, in_table=column == "choice_filter"))
        _in_texts(item, names)
        _in_cells(item.extra, names)
        if isinstance(item, Question):
            _in_cells(item.parameters, names)
            item.choices = _references(item.choices, names)
            # A default is an expression only if it looks like one. A bare word there is a choice's code.
            item.default = renamed(item.default, names) if "../" in item.default else _references(item.default, names)


def _in_texts(part: Question | Group | Choice, names: Mapping[str, str]) -> None:
    for text in texts_of(part).values():
        _in_cells(text, names)


def _in_cells(cells: Text, names: Mapping[str, str]) -> None:
    cells.update({key: _references(cell, names) for key, cell in cells.items() if "${" in cell})


def _references(text: str, names: Mapping[str, str]) -> str:
    return _REFERENCE.sub(lambda found: f"{found[1]}{names.get(found[2], found[2])}}}", text)


def renamed(expression: str, names: Mapping[str, str], *, in_table: bool = False) -> str:
    """Covers `${name}` and the steps of paths. A step into a choice list or a file names a column, and stays."""
    if not any(name in expression for name in names):
        return expression
    contexts, calls, previous = [in_table], [""], "("

    def token(found: re.Match[str]) -> str:
        nonlocal in_table, previous
        text, before, previous = found[0], previous, found[0]
        if text.endswith("("):
            calls.append(text[:-1].strip())
        elif text == ")" and len(calls) > 1:
            in_table = calls.pop() in ("instance", "randomize")
        elif text == "[":
            contexts.append(in_table)
        elif text == "]" and len(contexts) > 1:
            in_table = contexts.pop()
        elif text[0] in "'\"" and calls[-1] == "jr:choice-name" and "/" in text:
            return text[0] + renamed(text[1:-1], names) + text[-1]
        elif text[0] in "$'\"":
            in_table = False
            return _references(text, names)
        elif text == "/":
            in_table = in_table and bool(re.search(r"[\w.)\]]$", before)) and before not in ("and", "or")
        elif text[0] in "._" or text[0].isalpha():
            in_table = in_table if before == "/" else contexts[-1]
            return text if in_table or text in ("and", "or", "div", "mod") else names.get(text, text)
        return text

    return _TOKEN.sub(token, expression.translate(STRAIGHT_QUOTES))


def cascade_of(question: Question) -> tuple[str, str] | None:
    """The column and the earlier question, where the choice filter is `column = ${question}`."""
    found = re.fullmatch(r"\s*([\w.\-]+)\s*=\s*\$\{([^{}]+)\}\s*", question.choice_filter)
    return (found[1], found[2]) if found else None
