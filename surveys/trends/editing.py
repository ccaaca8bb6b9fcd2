"""What editors add to trends: annotations, nets and bands, and their word that waves are comparable."""

import datetime
from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction

from samplestats import InputError
from samplestats.core.parameters import suggest
from samplewise.accounts.access import owned
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict
from surveys.questionnaire.access import survey_to_edit
from surveys.questionnaire.codebook import Entry, codebook_of
from surveys.questionnaire.models import Kind
from surveys.trends.models import Annotation, Comparability, Grouping, MarkedBreak
from surveys.trends.services import read_survey
from surveys.waves.access import waves_of

MOST_NETS, MOST_EDGES = 10, 30


@transaction.atomic
def annotate(*, survey_id: int, by: User, date: datetime.date, text: str, question: str = "") -> Annotation:
    """On one question's trend, or on all. Safe to repeat."""
    survey = survey_to_edit(by, survey_id, lock=True)
    variable_id = codebook_of(survey).find(question, "question").variable_id if question else None
    annotation, new = survey.annotations.get_or_create(
        variable_id=variable_id, date=date, text=text, defaults={"by": by}
    )
    if new:
        trail.record("annotation.added", annotation, by=by, team=survey.team_id, survey=survey.name)
    return annotation


@transaction.atomic
def remove_annotation(*, annotation_id: int, by: User) -> Annotation:
    annotation = owned(Annotation.objects.all(), annotation_id, by=by, roles=EDITORS, team="survey__team", lock=True)
    trail.record("annotation.removed", annotation, by=by, team=annotation.survey.team_id)
    annotation.delete()
    return annotation


@transaction.atomic
def group_answers(
    *, survey_id: int, by: User, question: str, nets: Sequence[Mapping[str, Any]] = (), edges: Sequence[float] = ()
) -> Grouping:
    """Replace a question's nets, or a number's bands."""
    survey = survey_to_edit(by, survey_id, lock=True)
    entry = codebook_of(survey).find(question, "question")
    _check_nets(entry, nets)
    if edges and entry.kind != Kind.NUMBER:
        raise InputError("edges", f'are for numbers, and "{entry.name}" holds none. Use nets.')
    if len(edges) > MOST_EDGES or not all(abs(edge) < 1e15 for edge in edges):
        raise InputError("edges", f"must be at most {MOST_EDGES} ordinary numbers.")
    kept = [{"label": net["label"], "codes": list(net["codes"]), "choices": entry.labels} for net in nets]
    grouping = Grouping(variable_id=entry.variable_id, nets=kept, edges=sorted(set(edges)))
    grouping.save()
    trail.record("question.grouped", survey, by=by, team=survey.team_id, question=entry.name)
    return grouping


def _check_nets(entry: Entry, nets: Sequence[Mapping[str, Any]]) -> None:
    if len(nets) > MOST_NETS or len({net["label"] for net in nets}) < len(nets):
        raise InputError("nets", f"must have names of their own, and number at most {MOST_NETS}.")
    for net in nets:
        if not net["codes"]:
            raise InputError("nets", f"include “{net['label']}”, which has no answers. Choose those that it adds up.")
        for code in set(net["codes"]) - entry.choices.keys():
            hint = suggest(code, entry.choices) if entry.choices else "Only questions with choices have nets."
            raise InputError("nets", f'name "{code[:60]}", which is not an answer to "{entry.name}". {hint}')


@transaction.atomic
def mark_break(*, survey_id: int, by: User, question: str, wave: str, difference: str) -> None:
    """Break a question's trend before a wave. A blank `difference` takes the mark away."""
    survey = survey_to_edit(by, survey_id, lock=True)
    entry, later = codebook_of(survey).find(question, "question"), {w.name: w for w in waves_of(survey)[1:]}
    if wave not in later:
        raise InputError("wave", f"must name a wave of this survey after its first. {suggest(wave, later)}")
    MarkedBreak.objects.filter(variable=entry.variable_id, wave=later[wave]).delete()
    if difference:
        MarkedBreak.objects.create(variable_id=entry.variable_id, wave=later[wave], difference=difference)
    action = "break.marked" if difference else "break.unmarked"
    trail.record(action, survey, by=by, team=survey.team_id, question=entry.name, wave=wave)


def declare_comparable(
    *, survey_id: int, by: User, question: str, wave_from: str, wave_to: str, reason: str, all_questions: bool = False
) -> list[Comparability]:
    """Mend a question's breaks between two waves. `all_questions` mends a change of mode for the others too."""
    survey = survey_to_edit(by, survey_id)
    reading = read_survey(by, survey_id)
    first, last = reading.pair(wave_from, wave_to)
    trend = reading.trend(question=question)
    if not (breaks := [each for each in trend.breaks if first <= each.before and each.after <= last]):
        raise Conflict(f"{question} has no break between {wave_from} and {wave_to}.")
    made = []
    with transaction.atomic():
        for each in breaks:
            common = [one for one in each.differences if all_questions and one["what"] == "mode"]
            own = [one for one in each.differences if one not in common]
            made += each.declared
            for variable_id, differences in ((None, common), (trend.query.question.variable_id, own)):
                if differences and not each.declared:
                    between = {"before": trend.waves[each.before], "after": trend.waves[each.after]}
                    row = survey.comparabilities.create(
                        variable_id=variable_id, differences=differences, reason=reason, by=by, **between
                    )
                    trail.record(
                        "waves.declared_comparable", row, by=by, team=survey.team_id, reason=reason, question=question
                    )
                    made.append(row)
    return made


@transaction.atomic
def withdraw_comparable(*, comparability_id: int, by: User) -> Comparability:
    row = owned(Comparability.objects.all(), comparability_id, by=by, roles=EDITORS, team="survey__team", lock=True)
    trail.record("waves.declaration_withdrawn", row, by=by, team=row.survey.team_id)
    row.delete()
    return row
