"""Where two entries of one paper form disagree."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from surveys import logic


@dataclass(frozen=True)
class Difference:
    path: str
    """In the first entry."""
    name: str
    row: str
    """Such as `member 2: `."""
    first: Any
    second: Any


def differences(
    form: logic.Form, first: Mapping[str, Any], second: Mapping[str, Any], path: str = "", row: str = ""
) -> Iterator[Difference]:
    """Of what is typed. Rows are paired in order, and a repeat whose number of rows differs is one difference."""
    for node in form.nodes:
        if node.key not in first and node.key not in second:
            continue
        one, other = first.get(node.key), second.get(node.key)
        if node.kind == "repeat" and len(one or []) == len(other or []):
            for number, (mine, theirs) in enumerate(zip(one or [], other or [], strict=True), 1):
                inner = f"{path}{node.key}[{mine[logic.ROW_ID]}]/"
                yield from differences(form, mine, theirs, inner, f"{row}{node.key} {number}: ")
        elif node.kind == "repeat" or (
            node.shown
            and node.kind != "file"
            and not node.calculation
            and _compared(node.kind, one) != _compared(node.kind, other)
        ):
            yield Difference(path + node.key, node.key, row, one, other)


def _compared(kind: str, answer: Any) -> object:
    if kind == "select_multiple":
        return sorted(answer or [])
    return " ".join(answer.split()) if isinstance(answer, str) else answer
