"""Freezing a version."""

from collections.abc import Sequence

from django.db.models import Max

from surveys.questionnaire.models import Kind, Question, Variable, Version


def write_codebook(version: Version, questions: Sequence[tuple[Question, Kind]]) -> None:
    """Save a version's questions, each under the survey's variable of its name and kind, which is made if new."""
    variables = Variable.objects.filter(survey=version.survey_id)
    new = [Variable(survey_id=version.survey_id, name=question.name, kind=kind) for question, kind in questions]
    variables.bulk_create(new, ignore_conflicts=True)
    ids = {(name, kind): pk for pk, name, kind in variables.values_list("pk", "name", "kind")}
    for position, (question, kind) in enumerate(questions):
        question.version, question.position, question.variable_id = version, position, ids[question.name, kind]
    Question.objects.bulk_create(question for question, _ in questions)


def rename_variables(version: Version, questions: Sequence[tuple[Question, Kind]]) -> None:
    """Give each renamed question's variable its new name, unless its kind has changed too."""
    variables = {(each.name, each.kind): each for each in Variable.objects.filter(survey=version.survey_id)}
    wanted = {(version.renamed.get(question.name), kind.value): question.name for question, kind in questions}
    moves = {variables[key]: wanted[key] for key in variables.keys() & wanted.keys()}
    # Names may be swapped, or taken over from a variable that is no longer asked, so each is first set free.
    displaced = [variables[name, each.kind] for each, name in moves.items() if (name, each.kind) in variables]
    for variable in {*moves, *displaced}:
        Variable.objects.filter(pk=variable.pk).update(name=f"{variable.name[:230]}#{variable.pk}")
    for variable, name in moves.items():
        Variable.objects.filter(pk=variable.pk).update(name=name)


def give_number(version: Version) -> None:
    """Make it the survey's latest version. The caller holds the survey's lock."""
    latest = Version.objects.filter(survey=version.survey_id).aggregate(latest=Max("number"))["latest"]
    version.number = (latest or 0) + 1
    version.save(update_fields=["number", "changed_at"])
