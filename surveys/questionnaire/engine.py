"""Stored versions, as the form engine takes them."""

from datetime import datetime
from functools import lru_cache

from samplewise.statements import run
from surveys import logic
from surveys.logic.form.texts import OUTPUT
from surveys.questionnaire.models import Choice, Kind, Question, Version

_KINDS = {
    "select_one": Kind.CHOICE,
    "select_multiple": Kind.CHOICES,
    "text": Kind.TEXT,
    "date": Kind.DATE,
}


def form_of(version_id: int, changed_at: datetime | None = None) -> logic.Form:
    """Compiled once in each process. A caller that has just read the version's `changed_at` saves a query."""
    return _compiled(version_id, changed_at or _changed_at(version_id))


def faults_of(version_id: int) -> list[logic.Fault]:
    """Every reason that it cannot be asked. Found once in each process."""
    return _faults(version_id, _changed_at(version_id))


def _changed_at(version_id: int) -> datetime:
    (rows,) = run(("SELECT changed_at FROM questionnaire_version WHERE id = %s", [version_id]))
    if not rows:
        raise Version.DoesNotExist
    changed_at: datetime = rows[0][0]
    return changed_at


@lru_cache(maxsize=32)
def _faults(version_id: int, changed_at: datetime) -> list[logic.Fault]:
    version = Version.objects.get(pk=version_id)
    # pyxform has had its say on a version that was published from a draft.
    through_pyxform = version.number is None
    return logic.find_faults(logic.Questionnaire.model_validate(version.definition), through_pyxform=through_pyxform)


@lru_cache(maxsize=32)
def _compiled(version_id: int, changed_at: datetime) -> logic.Form:
    return logic.Form(logic.Questionnaire.model_validate(Version.objects.get(pk=version_id).definition))


def as_recorded(text: str) -> str:
    """Wording for a codebook. An answer that it quotes differs from one interview to the next."""
    return " ".join(OUTPUT.sub("…", text).split())


def questions_in(form: logic.Form) -> list[tuple[Question, Kind]]:
    """The form's codebook in its default language, unsaved."""

    def said(text: dict[str, str]) -> str:
        return as_recorded(logic.wording(text, form.languages[0].name))

    found = []
    for variable in logic.variables(form):
        choices = [Choice(code=choice.name, label=said(choice.label) or choice.name) for choice in variable.choices]
        for choice in choices:
            if mark := variable.missing.get(str(choice["code"])):
                choice["mark"] = mark
        question = Question(
            name=variable.name,
            repeat=variable.repeats[-1] if variable.repeats else "",
            label=said(variable.label),
            choices=choices,
            missing_codes=[] if choices else sorted(variable.missing),
        )
        kind = Kind.NUMBER if variable.numeric else _KINDS.get(variable.kind, Kind.OTHER)
        found.append((question, Kind.OTHER if variable.metadata else kind))
    return found
