"""What each column of a file holds."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from samplestats import InputError
from samplestats.core.parameters import suggest
from surveys import logic
from surveys.exports.plan import Column, Path

_IDS = ("key", "instanceid", "meta_instanceid", "uuid")


@dataclass
class Headers:
    questions: dict[str, logic.Variable] = field(default_factory=dict)
    ticks: dict[str, tuple[logic.Variable, str]] = field(default_factory=dict)
    """Columns that each say whether one choice was picked."""
    facts: dict[str, str] = field(default_factory=dict)
    """The header of each fact that an export has, of the `key`, and of each repeat's `NAME_row`."""
    unknown: list[str] = field(default_factory=list)


def match_headers(headers: Iterable[str], form: logic.Form, path: Path, exported: Sequence[Column]) -> Headers:
    """`exported` are the columns that our own export of this table has."""
    variables = {each.name: each for each in logic.variables(form) if each.repeats == path}
    ours = {column.name: column for column in exported}
    own_names = {
        column.name: q.name for column in exported if column.role == "answer" for q in list(column.asked.values())[:1]
    }
    near = _unique((_plain(name), name) for name in variables)
    near = _unique((_plain(text), each.name) for each in variables.values() for text in each.label.values()) | near
    ticks = {
        _plain(f"{each.name} {text}"): (each, choice.name)
        for each in variables.values()
        if each.kind == "select_multiple"
        for choice in each.choices
        for text in (*choice.label.values(), choice.name)
    }
    facts = {_plain(name): c.source + "_row" * (c.role == "row") for name, c in ours.items() if not c.asked}
    facts |= dict.fromkeys(_IDS, "key")
    found = Headers()
    for header in headers:
        plain, column = _plain(header), ours.get(header)
        name = header if header in variables else own_names.get(header) or near.get(plain)
        # Other tools put the groups before a name.
        last = near.get(_plain(re.split("[/:-]", header)[-1]))
        if name in variables:
            found.questions[header] = variables[name]
        elif plain in facts:
            found.facts[facts[plain]] = header
        elif plain in ticks:
            found.ticks[header] = ticks[plain]
        elif last:
            found.questions[header] = variables[last]
        elif not column or (column.role == "answer" and not column.derived):
            found.unknown.append(header)
    _refuse_doubles(found)
    whole = {each.name for each in found.questions.values()}
    found.ticks = {header: tick for header, tick in found.ticks.items() if tick[0].name not in whole}
    return found


def hint_for(header: str, form: logic.Form) -> str:
    if (node := form.by_key.get(header)) and node.repeats:
        return f"It belongs in a sheet of its own named {node.repeats[-1].key}, linked by response_id."
    return suggest(header, [each.name for each in logic.variables(form)])


def _refuse_doubles(found: Headers) -> None:
    first: dict[str, str] = {}
    for header, variable in found.questions.items():
        if (other := first.setdefault(variable.name, header)) != header:
            raise InputError(None, f'Columns "{other}" and "{header}" both hold {variable.name}. Remove one of them.')


def _plain(text: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", text.casefold()))


def _unique(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    found: dict[str, set[str]] = {}
    for text, name in pairs:
        found.setdefault(text, set()).add(name)
    return {text: names.pop() for text, names in found.items() if len(names) == 1 and text}
