"""Asking the same people again."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from django.db import transaction
from django.db.models import Q, TextField, Value
from django.db.models.functions import Cast, Coalesce

from samplestats import InputError
from samplestats.surveys.field.panels import carried_weights
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict
from surveys.fieldwork.samples.adding import add_cases, require_room_for_cases
from surveys.fieldwork.samples.models import Sample
from surveys.interviews.models import Response
from surveys.questionnaire.codebook import codebook_of
from surveys.questionnaire.models import Question
from surveys.questionnaire.recoding import codes_now, labels_of
from surveys.waves.access import wave_for, waves_of
from surveys.waves.designs import design_of, units_of
from surveys.waves.models import Case, Wave

CASE_ID, PREVIOUS = "case_id", "previous_"
"""A question of the first name holds the case's code. One that starts with the second gets an earlier answer."""


@transaction.atomic
def carry_over(
    *, wave_id: int, by: User, earlier_id: int, everyone: bool = False, preload: Sequence[str] = ()
) -> Sample:
    """Make an earlier wave's respondents, or `everyone` in its sample, this wave's cases. Safe to repeat."""
    wave, earlier = wave_for(by, wave_id, EDITORS, lock=True), wave_for(by, earlier_id, EDITORS)
    if earlier.survey_id != wave.survey_id or earlier.pk >= wave.pk:
        raise InputError("earlier", "must be an earlier wave of the same survey.")
    if done := wave.samples.filter(earlier=earlier).first():
        return done
    require_room_for_cases(wave)
    if wave.cases.exists():
        raise Conflict(f"{wave.name} has cases already. Carry a panel over first, and top it up afterwards.")
    design, members = design_of(earlier), _members(earlier)
    kept = members["response"].notna() | everyone
    if not kept.any():
        raise InputError("earlier", f"has no respondents with an id, so nobody can be carried over from {earlier}.")
    members = members[kept].assign(weight=carried_weights(members["weight"], members["stratum"], kept))
    codebook, latest = codebook_of(wave.survey), earlier.samples.filter(size__gt=0).order_by("pk").last()
    sample = wave.samples.create(
        earlier=earlier,
        preload=[codebook.find(name, "preload").variable_id for name in preload],
        population=latest.population if latest else [],
        by=by,
    )
    Wave.objects.filter(pk=wave.pk).update(continues=earlier.sample_id)
    add_cases(sample, members.drop(columns=["case", "response"]), design.sources if design else {})
    trail.record("panel.carried_over", sample, by=by, team=wave.survey.team_id, cases=sample.size, of=earlier.name)
    return sample


def _members(wave: Wave) -> pd.DataFrame:
    """Its cases as `add_cases` takes them, each also with its `case` and the `response` that counts, if any does."""
    groups = Coalesce(Cast("selection__groups", TextField()), Value("{}"), output_field=TextField())
    rows = wave.cases.order_by("pk").values_list("pk", "respondent", "code", groups, "selection__interviewer")
    members = pd.DataFrame(rows, columns=["case", "respondent_id", "code", "groups", "interviewer_id"], dtype=object)
    answered = dict(wave.responses.counting().exclude(case=None).values_list("case", "pk"))
    members = members.assign(case=members["case"].astype(int), response=members["case"].map(answered))
    if design := design_of(wave):
        units = units_of(design)
        members = members.merge(units, on=str(units.columns[0]))
    blanks: dict[str, float | str] = {"weight": 1.0, "stratum": "", "cluster": ""}
    for name, blank in blanks.items():
        members[name] = members[name].astype(object).fillna(blank).astype(type(blank)) if name in members else blank
    return members


def preloaded_for(case: Case) -> dict[str, object]:
    """What an interview of this case starts with, by question name."""
    given: dict[str, object] = {CASE_ID: case.code}
    theirs = Response.objects.filter(case__respondent=case.respondent_id, wave__lt=case.wave_id).counting()
    if not (last := theirs.order_by("wave").last()):
        return given
    answers = last.current_revision().answers
    asked_now = {each.variable_id: each for each in Question.objects.filter(version=case.wave.version_id)}
    chosen = Sample.objects.filter(selections=case.pk).values_list("preload", flat=True).first() or []
    for then in Question.objects.filter(version=last.version_id, repeat="").select_related("variable"):
        if (answer := answers.get(then.name)) is None:
            continue
        if now := asked_now.get(then.variable_id):
            answer = _recoded(answer, codes_now(labels_of(then), labels_of(now)))
        given[PREVIOUS + then.variable.name] = " ".join(answer) if isinstance(answer, list) else str(answer)
        if now and now.variable_id in chosen:
            given[now.name] = answer
    return given


def _recoded(answer: Any, moved: Mapping[str, str]) -> Any:
    return [_recoded(each, moved) for each in answer] if isinstance(answer, list) else moved.get(str(answer), answer)


def attrition(wave: Wave) -> list[dict[str, Any]]:
    """For each wave of the panel: how many `responded`, and of the wave before, how many `stayed` and were `lost`."""
    kin = Wave.objects.filter(Q(pk=wave.sample_id) | Q(continues=wave.sample_id)).values_list("pk", flat=True)
    people: dict[int, set[int]] = {pk: set() for pk in kin}
    responses = Response.objects.filter(wave__in=list(people)).counting().exclude(case=None)
    for wave_id, respondent in responses.values_list("wave", "case__respondent").iterator():
        people[wave_id].add(respondent)
    rows: list[dict[str, Any]] = []
    before: set[int] = set()
    seen: set[int] = set()
    for each in (each for each in waves_of(wave.survey) if each.pk in people):
        now = people[each.pk]
        rows.append(
            {
                "wave": each.name,
                "open": each.is_open,
                "responded": len(now),
                "stayed": len(now & before),
                "lost": len(before - now),
                "retention": len(now & before) / len(before) if before else None,
                "returned": len(now & (seen - before)),
                "joined": len(now - seen),
            }
        )
        before, seen = now, seen | now
    return rows if len(rows) > 1 and seen else []
