"""Saying that a question with a new name continues an earlier variable, which an XLSForm has no way to say."""

from collections.abc import Mapping
from dataclasses import dataclass

from samplestats import InputError
from samplewise.accounts.models import User
from surveys import logic
from surveys.questionnaire.drafts import Work, change_draft, refuse_if_changed
from surveys.questionnaire.engine import form_of, questions_in
from surveys.questionnaire.models import Question


@dataclass(frozen=True)
class NewName:
    name: str
    label: str
    was: str
    """The variable that it continues, if any."""
    could_be: dict[str, str]
    """The wording, by name, of the variables of its kind that the draft no longer asks."""


def new_names(work: Work) -> list[NewName]:
    """The draft's questions that may be earlier ones renamed. A draft with faults has none."""
    if not (work.version and work.is_draft):
        return []
    try:
        asked = {(each.name, kind.value): each.label for each, kind in questions_in(form_of(work.version.pk))}
    except logic.FormError:
        return []
    earlier = Question.objects.filter(version__survey=work.survey).exclude(version__number=None)
    rows = earlier.order_by("version__number", "position").values_list("variable__name", "variable__kind", "label")
    known, renamed = {(name, kind): label for name, kind, label in rows}, work.draft.renamed
    new = {key: label for key, label in asked.items() if key not in known}
    # A variable that has passed to a question whose name is not new, as in a swap, is not free.
    taken = {renamed.get(name, name) for name, kind in asked.keys() - new.keys()}
    free: dict[str, dict[str, str]] = {}
    for (name, kind), label in known.items():
        if name not in taken:
            free.setdefault(kind, {})[name] = label
    return [
        NewName(name, label, was if (was := renamed.get(name, "")) in free[kind] else "", free[kind])
        for (name, kind), label in new.items()
        if kind in free
    ]


def mark_renames(*, survey_id: int, by: User, revision: int, was: Mapping[str, str]) -> Work:
    """`was` gives a new name the variable that it continues, or "" to have it start one."""

    def edit(work: Work) -> str:
        refuse_if_changed(work, revision)
        found = {each.name: each for each in new_names(work)}
        for name, old in was.items():
            if name not in found:
                raise InputError("was", f"names “{name[:80]}”, which is not a question that can continue another.")
            if old and old not in found[name].could_be:
                possible = ", ".join(list(found[name].could_be)[:20])
                raise InputError("was", f"says that {name} continues “{old[:80]}”. It can continue {possible}.")
        renamed = {name: old for name, old in {**work.draft.renamed, **was}.items() if old}
        first: dict[str, str] = {}
        for name, old in renamed.items():
            if (name in found or name in was) and first.setdefault(old, name) != name:
                raise InputError("was", f"has both {first[old]} and {name} continue {old}. Choose one of them.")
        # What a question that has since been deleted continued may now be another's.
        work.draft.renamed = {name: old for name, old in renamed.items() if first.get(old, name) == name}
        return "Say which questions were renamed"

    return change_draft(survey_id=survey_id, by=by, revision=revision, edit=edit)
