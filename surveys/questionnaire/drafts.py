"""The one draft that a survey's editors share: changing it without overwriting each other, and undoing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import F
from pydantic import BaseModel

from samplestats import InputError
from samplewise.accounts.models import User
from samplewise.audit import trail
from samplewise.errors import Conflict
from surveys.logic import Questionnaire, Settings
from surveys.questionnaire.access import survey_to_edit
from surveys.questionnaire.models import Change, Survey, Version

UNDO_STEPS = 50
Parts = dict[str, Any]
"""A draft's stored fields: those of its questionnaire, with `renamed` and `dismissed`."""


class Draft(BaseModel):
    questionnaire: Questionnaire
    renamed: dict[str, str] = {}
    dismissed: list[str] = []

    def parts(self) -> Parts:
        return self.questionnaire.model_dump() | self.model_dump(exclude={"questionnaire"})


@dataclass(frozen=True)
class Work:
    """What the designer shows: the draft or, until the next change, the version that a draft would start from."""

    survey: Survey
    version: Version | None
    draft: Draft

    @property
    def revision(self) -> int:
        return self.version.edits if self.version else 0

    @property
    def is_draft(self) -> bool:
        return self.version is not None and self.version.number is None

    def next_on(self, stack: Change.Stack) -> Change | None:
        changes = Change.objects.filter(version=self.version.pk if self.version else 0, stack=stack)
        return changes.select_related("by").defer("before").order_by("-revision").first()


def latest_questionnaire(survey: Survey) -> Version | None:
    """What the next wave would ask: the draft, or else the last that was written, or else the last imported."""
    versions = survey.versions.exclude(number=None, batch__isnull=False).defer("definition")
    return versions.order_by(F("batch").desc(nulls_first=True), F("number").desc(nulls_first=True)).first()


def latest_published(survey: Survey) -> Version | None:
    return survey.versions.exclude(number=None).defer("definition").order_by("-number").first()


def work_on(survey: Survey, version: Version | None = None) -> Work:
    if not (version := version or latest_questionnaire(survey)):
        return Work(survey, None, Draft(questionnaire=Questionnaire(settings=Settings(title=survey.name))))
    # One read, so that the revision is that of the definition. What was renamed before publishing is settled.
    version = Version.objects.get(pk=version.pk)
    renamed = {} if version.number else version.renamed
    return Work(survey, version, Draft(questionnaire=version.definition, renamed=renamed, dismissed=version.dismissed))


@transaction.atomic
def change_draft(
    *, survey_id: int, by: User, revision: int | None, edit: Callable[[Work], str], continues: bool = False
) -> Work:
    """Have `edit` change the draft in place and say what it did.

    `revision` is the one that the editor saw. Others' changes since then stand, and a clash with one is a Conflict.
    With `continues`, one undo takes back this change along with the editor's last, as for typing.
    """
    work = work_on(survey_to_edit(by, survey_id, lock=True))
    before, missed = work.draft.parts(), _changes_since(work, revision)
    try:
        summary = edit(work)
    except InputError as error:
        if missed and error.parameter == "item":
            raise _clash(missed[0]) from None
        raise
    after = work.draft.parts()
    touched = _touched(before, after)
    if clash := next((change for change in missed if touched.intersection(change.touched)), None):
        raise _clash(clash)
    if before == after:
        return work
    undone = {part: before[part] for part in before if before[part] != after[part]}
    last = work.next_on(Change.Stack.UNDO) if continues else None
    if last and last.by_id == by.pk and last.revision == work.revision:
        undone |= last.before
        _forget(pk=last.pk)
    else:
        trail.record("questionnaire.edited", work.survey, by=by, team=work.survey.team_id, change=summary)
    work = _save(work, by, Change(summary=summary, before=undone, touched=sorted(touched), stack=Change.Stack.UNDO))
    _forget(version=work.version, stack=Change.Stack.REDO)
    steps = Change.objects.filter(version=work.version, stack=Change.Stack.UNDO).order_by("-revision")
    _forget(pk__in=list(steps.values_list("pk", flat=True)[UNDO_STEPS:]))
    return work


@transaction.atomic
def step_back(*, survey_id: int, by: User, revision: int, stack: Change.Stack) -> tuple[Work, Change]:
    """Undo the last change, or redo the last one undone. Gives the draft, and the record of this step."""
    work = work_on(survey_to_edit(by, survey_id, lock=True))
    refuse_if_changed(work, revision)
    if not (change := work.next_on(stack)):
        raise Conflict(f"There is nothing to {stack}.")
    now = work.draft.parts()
    then = now | change.before
    reverse = Change(
        summary=change.summary,
        before={part: now[part] for part in change.before},
        touched=sorted(_touched(now, then)),
        stack=Change.Stack.REDO if stack == Change.Stack.UNDO else Change.Stack.UNDO,
    )
    _forget(pk=change.pk)
    trail.record(f"questionnaire.{stack}ne", work.survey, by=by, team=work.survey.team_id, change=change.summary)
    draft = Draft(renamed=then.pop("renamed"), dismissed=then.pop("dismissed"), questionnaire=then)
    return _save(Work(work.survey, work.version, draft), by, reverse), reverse


def refuse_if_changed(work: Work, revision: int | None) -> None:
    """For a step that concerns the whole draft."""
    if missed := _changes_since(work, revision):
        raise _clash(missed[0])


def forget_history(version: Version) -> None:
    _forget(version=version)


def _changes_since(work: Work, revision: int | None) -> list[Change]:
    if revision is None or revision == work.revision:
        return []
    changes = Change.objects.filter(version__survey=work.survey, revision__gt=revision)
    if not (missed := list(changes.select_related("by").defer("before").order_by("-revision"))):
        raise Conflict(f"The draft is at revision {work.revision}, not {revision}. Load it again.")
    return missed


def _clash(change: Change) -> Conflict:
    return Conflict(f"{change.by} changed the draft in the meantime ({change.summary}), so this was not saved.")


def _save(work: Work, by: User, change: Change) -> Work:
    version = work.version if work.version and work.is_draft else Version(survey=work.survey)
    version.definition, version.by, version.edits = work.draft.questionnaire.model_dump(), by, work.revision + 1
    version.renamed, version.dismissed = work.draft.renamed, work.draft.dismissed
    version.save()
    change.version, change.revision, change.by, change.summary = version, version.edits, by, change.summary[:200]
    change.save()
    return Work(work.survey, version, work.draft)


def _forget(**which: object) -> None:
    """The rows stay, to tell what an editor with an old page has missed."""
    Change.objects.filter(**which).exclude(stack="").update(stack="", before={})


def _touched(before: Parts, after: Parts) -> set[str]:
    """The questions, lists, files and settings that differ. Moving a question does not touch it."""
    old, new = dict(_units(before)), dict(_units(after))
    return {name.partition("~")[0] for name in old.keys() | new.keys() if old.get(name) != new.get(name)}


def _units(parts: Parts) -> Iterator[tuple[str, object]]:
    waiting, seen = list(parts["items"]), dict[str, int]()
    while waiting:
        item = waiting.pop()
        waiting += item.get("items", [])
        name = item.get("name", "")
        seen[name] = seen.get(name, 0) + 1
        yield f"item {name}~{seen[name]}", item | {"items": None}
    for part in ("choice_lists", "external_choice_lists", "lookups"):
        yield from ((f"{part} {name}", value) for name, value in parts[part].items())
    yield from ((part, parts[part]) for part in ("settings", "languages"))
