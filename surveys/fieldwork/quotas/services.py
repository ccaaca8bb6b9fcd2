"""Setting quotas, and keeping track of who is in them. Whoever asks whether one is full holds the wave's lock."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from django.db import transaction
from django.db.models import Count, F, IntegerField, Q, QuerySet
from django.db.models.functions import Greatest

from samplestats import InputError
from samplewise.accounts.access import owned
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.statements import built, columns, run
from surveys.fieldwork.coding.results import without_coded
from surveys.fieldwork.quotas.conditions import fits, parse_conditions, questions_of
from surveys.fieldwork.quotas.models import Quota
from surveys.imports.models import Import
from surveys.interviews.models import Response, ResponseQuerySet, Revision
from surveys.waves.access import wave_for
from surveys.waves.models import Wave

MOST_QUOTAS = 500


def quota_to_edit(by: User, quota_id: int) -> Quota:
    return owned(
        Quota.objects.select_related("wave__survey"), quota_id, by=by, roles=EDITORS, team="wave__survey__team"
    )


def quotas_of(wave: Wave) -> QuerySet[Any]:
    """Each with how many responses have `filled` it, how far that is `over` its limit, and how many were `left_out`."""
    counted, left_out = (Count("members", filter=Q(members__excluded=each)) for each in (False, True))
    return wave.quotas.annotate(
        filled=counted, left_out=left_out, over=Greatest(counted - F("limit"), 0, output_field=IntegerField())
    ).order_by("pk")


@transaction.atomic
def add_quota(*, wave_id: int, by: User, name: str, limit: int, where: Sequence[str] = ()) -> Quota:
    """Responses that are in already count towards it, and none of them is excluded."""
    wave = wave_for(by, wave_id, EDITORS, lock=True)
    if wave.quotas.filter(name__iexact=name).exists():
        raise InputError("name", "is that of another quota of this wave. Choose another.")
    if wave.quotas.count() >= MOST_QUOTAS:
        raise InputError(None, f"A wave can have at most {MOST_QUOTAS} quotas.")
    if not (limit or where):
        raise InputError("limit", "is 0 for everyone, which would screen all out. Say whom it is for.")
    quota = wave.quotas.create(name=name, limit=limit, conditions=parse_conditions(without_coded(wave.survey), where))
    _place([quota], wave.responses.visible())
    trail.record("quota.added", quota, by=by, team=wave.survey.team_id, wave=wave.name, limit=limit)
    return quota


@transaction.atomic
def change_limit(*, quota_id: int, by: User, limit: int) -> Quota:
    quota = quota_to_edit(by, quota_id)
    quota.limit = limit
    quota.save(update_fields=["limit"])
    trail.record("quota.changed", quota, by=by, team=quota.wave.survey.team_id, limit=limit)
    return quota


@transaction.atomic
def remove_quota(*, quota_id: int, by: User) -> None:
    quota = quota_to_edit(by, quota_id)
    wave_for(by, quota.wave_id, EDITORS, lock=True)
    trail.record("quota.removed", quota, by=by, team=quota.wave.survey.team_id)
    quota.delete()


def quotas_fitting(response: Response, answers: Mapping[str, object]) -> list[Quota]:
    (rows,) = run((f"SELECT {columns(Quota)} FROM quotas_quota WHERE wave_id = %s ORDER BY id", [response.wave_id]))
    quotas = [built(Quota, row) for row in rows]
    questions = questions_of(response.version_id) if quotas else {}
    return [quota for quota in quotas if fits(quota.conditions, questions, answers)]


def first_full(quotas: Iterable[Quota]) -> Quota | None:
    """One that screens out comes before any other."""
    if not (in_order := sorted(quotas, key=lambda quota: quota.limit)):
        return None
    # An index alone gives these counts. Those that were left out are told apart only near the limit.
    members = Quota.members.through.objects.filter(quota__in=in_order)
    placed = dict(members.values_list("quota").annotate(placed=Count("*")))
    near = (quota for quota in in_order if placed.get(quota.pk, 0) >= quota.limit)
    return next((quota for quota in near if quota.members.filter(excluded=False).count() >= quota.limit), None)


def place_corrected(instance: Revision, **signal: object) -> None:
    """A correction moves a response to the quotas that it now fits."""
    instance.response.quotas.set(quotas_fitting(instance.response, instance.answers))


def place_imported(instance: Import, update_fields: frozenset[str] | None, **signal: object) -> None:
    """A file's responses are past turning away, so they all count, even beyond a limit."""
    if instance.into and instance.visible and "visible" in (update_fields or ()):
        _place(list(instance.into.quotas.all()), instance.into.responses.filter(batch=instance))


def _place(quotas: Sequence[Quota], responses: ResponseQuerySet) -> None:
    asked, member = cache(questions_of), Quota.members.through
    variables = {condition["variable"] for quota in quotas for condition in quota.conditions}
    known: dict[tuple[object, ...], list[Quota]] = {}

    def fitting(version: int, answers: Mapping[str, object]) -> list[Quota]:
        """Responses that agree on the quotas' questions fit the same ones."""
        questions = asked(version)
        cell = (version, *(repr(answers.get(questions[each].name)) for each in variables if each in questions))
        if cell not in known:
            known[cell] = [quota for quota in quotas if fits(quota.conditions, questions, answers)]
        return known[cell]

    rows = responses.with_answers().values_list("pk", "version", "answers")  # type: ignore[misc]
    member.objects.bulk_create(
        member(quota=quota, response_id=pk)
        for pk, version, answers in (rows.iterator() if quotas else ())
        for quota in fitting(version, answers)
    )
