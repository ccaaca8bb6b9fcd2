"""Editing a survey's draft."""

import re
from pathlib import PurePath

from django.core.files import File
from pydantic import ValidationError

from samplestats import InputError
from samplewise.accounts.models import User
from surveys import logic
from surveys.designer.editing import Edit, refusal
from surveys.designer.editing.bench import Bench
from surveys.logic.limits import FILE_BYTES
from surveys.logic.translations import keyed
from surveys.questionnaire.access import survey_to_edit
from surveys.questionnaire.codebook import codebook_of
from surveys.questionnaire.drafts import Work, change_draft
from surveys.questionnaire.models import Survey


def edit_draft(*, survey_id: int, by: User, revision: int, edit: Edit, continues: bool = False) -> tuple[Work, str]:
    """Gives the draft, and the key of the question or group that the edit leaves in hand, if any."""
    selected: list[str] = []

    def make(work: Work) -> str:
        bench = Bench(work.draft, published_codes(work.survey))
        try:
            summary = edit.apply(bench)
        except ValidationError as error:
            raise refusal(error) from None
        selected.extend(key for key, item in keyed(bench.questionnaire).items() if item is bench.selected)
        return summary

    work = change_draft(survey_id=survey_id, by=by, revision=revision, edit=make, continues=continues)
    return work, "".join(selected)


def published_codes(survey: Survey) -> dict[str, set[str]]:
    """By the name of each of its variables, the codes that it has had."""
    codes = {entry.variable_id: set(entry.choices) for entry in codebook_of(survey)}
    return {name: codes.get(pk, set()) for pk, name in survey.variables.values_list("pk", "name")}


def attach_lookup(*, survey_id: int, by: User, revision: int, file: "File[bytes]", name: str = "") -> tuple[Work, str]:
    """Add a table for choices and `pulldata`, or replace the one of that name. Gives the draft and the name."""
    survey_to_edit(by, survey_id)
    name = re.sub(r"[^\w-]+", "_", PurePath(name or file.name or "").stem).strip("_")[:100] + ".csv"
    if name == ".csv":
        raise InputError("file", "needs a name with letters in it, such as towns.csv.")
    try:
        table = logic.read_lookup(file.read(FILE_BYTES + 1))
    except logic.FormError as error:
        raise InputError("file", f"cannot be used. {error}") from None

    def attach(work: Work) -> str:
        questionnaire = work.draft.questionnaire
        if name.removesuffix(".csv") in questionnaire.choice_lists:
            raise InputError("file", f"is named like the choice list {name.removesuffix('.csv')}. Rename the file.")
        questionnaire.lookups[name] = table
        return f"Attach {name}"

    return change_draft(survey_id=survey_id, by=by, revision=revision, edit=attach), name
