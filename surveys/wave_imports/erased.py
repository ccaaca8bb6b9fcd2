"""Erased people's rows in a file for a wave."""

import numpy as np
import pandas as pd

from samplestats.core.wording import listed
from samplewise.erasure import Finding, Left, Person, Rows, Step, equal_cells, without_rows
from surveys.imports.models import Import
from surveys.interviews.models import ErasedKey
from surveys.wave_imports.checking import Checker


def file_without(batch: Import, checker: Checker, rows: Rows, person: Person) -> list[Finding]:
    """These rows go, with their repeats' rows and any others of the person."""
    ids = {checker.main.fact("response_id", at) for at in np.flatnonzero(rows).tolist()} - {""}
    links = {each.sheet.headers.facts.get("response_id") for each in checker.repeats} | {"response_id"}

    def elsewhere(frame: pd.DataFrame) -> Rows:
        linked = (equal_cells(frame[link], each) for link in links if link in frame for each in ids)
        return np.asarray(np.logical_or.reduce([person.rows_in(frame), *linked]))

    return without_rows(batch.upload, checker.main.sheet.table, rows, person, elsewhere)


def erased_before(batch: Import, checker: Checker) -> tuple[set[int], list[Step]]:
    """The rows that would bring an erased response back, and the steps that take them out of the stored file."""
    keys, every = set(ErasedKey.objects.filter(wave=batch.into).values_list("key", flat=True)), range(len(checker.main))
    if not (keys and (rows := [row for row in every if checker.identity(row).key in keys])):
        return set(), []
    places = listed([checker.main.sheet.place(row) for row in rows])
    checker.notes.append(
        f"Left out {len(rows):,} row{'s' * (len(rows) > 1)} with the id of an erased response: {places}."
    )
    found = file_without(batch, checker, np.isin(every, rows), Person(batch.survey.team_id, []))
    return set(rows), [each for each in found if not isinstance(each, Left)]
