"""A person's rows in the tables that questionnaires carry, and in the steps that could bring those back."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from samplewise.erasure import Person, Step
from surveys.fieldwork.samples.panels import CASE_ID
from surveys.openrosa.xforms import convert_again
from surveys.questionnaire.models import Change, Survey, Version

Parts = dict[str, Any]

_CASE = rf"\$\{{{CASE_ID}\}}"
_BY_CASE = (
    re.compile(rf"pulldata\(\s*'(?P<file>[^']+)'\s*,[^,]+,\s*'(?P<column>[^']+)'\s*,\s*{_CASE}"),
    re.compile(rf"instance\(\s*'(?P<file>[^']+)'\s*\)/root/item\[\s*(?P<column>[\w.-]+)\s*=\s*{_CASE}"),
)


def steps_for_lookups(survey: Survey, person: Person) -> list[Step]:
    """In every version and the draft. Each step reads its row again, since an editor may be at work on it."""
    definitions = survey.versions.values_list("pk", "definition")
    keys = {key for _, definition in definitions for key in _case_columns(definition)}
    changes = Change.objects.filter(version__survey=survey).exclude(stack="").values_list("pk", "before")
    steps: list[Step] = [partial(_purge_version, pk, person, keys) for pk, at in definitions if _take(at, person, keys)]
    return steps + [partial(_purge_change, pk, person, keys) for pk, parts in changes if _take(parts, person, keys)]


def _case_columns(definition: Parts) -> Iterator[tuple[str, str]]:
    """Each file, with its column, in which the form looks a case up by its id."""
    logic = json.dumps(definition.get("items", []), ensure_ascii=False).replace('\\"', "'")
    for found in (found for pattern in _BY_CASE for found in pattern.finditer(logic)):
        yield found["file"].removesuffix(".csv"), found["column"]


def _take(parts: Parts, person: Person, keys: set[tuple[str, str]]) -> list[set[str]]:
    """Remove their rows, and give the cells of each."""
    taken: list[set[str]] = []

    def remove(rows: list[Any], frame: pd.DataFrame, file: str = "") -> None:
        theirs = person.rows_in_own(frame, [column for name, column in keys if name == file])
        taken.extend(map(set, frame[theirs].to_numpy().tolist()))
        rows[:] = [row for row, gone in zip(rows, theirs, strict=True) if not gone]

    for name, table in parts.get("lookups", {}).items():
        frame = pd.DataFrame(table["rows"]).rename(columns=dict(enumerate(table["columns"])))
        remove(table["rows"], frame, name.removesuffix(".csv"))
    for rows in parts.get("other_sheets", {}).values():
        remove(rows, pd.DataFrame(rows))
    for choices in (*parts.get("choice_lists", {}).values(), *parts.get("external_choice_lists", {}).values()):
        cells = [[each["name"], *each.get("label", {}).values(), *each.get("extra", {}).values()] for each in choices]
        remove(choices, pd.DataFrame(cells))
    return taken


def _purge_version(pk: int, person: Person, keys: set[tuple[str, str]]) -> None:
    version = Version.objects.select_for_update(no_key=True).get(pk=pk)
    taken = _take(version.definition, person, keys)
    version.save(update_fields=["definition", "changed_at"])
    convert_again(version)
    for question in version.questions.all():
        kept = [c for c in question.choices if not any({str(c["code"]), c["label"]} <= cells for cells in taken)]
        if len(kept) < len(question.choices):
            version.questions.filter(pk=question.pk).update(choices=kept)


def _purge_change(pk: int, person: Person, keys: set[tuple[str, str]]) -> None:
    for change in Change.objects.select_for_update().filter(pk=pk):
        _take(change.before, person, keys)
        change.save(update_fields=["before"])
