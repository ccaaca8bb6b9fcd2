"""What a respondent leaves in rows and files that are not theirs alone."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from django.core.files.base import ContentFile

from samplestats.core.columns import level_text
from samplewise.erasure import Record, Step
from samplewise.files.leftovers import delete_on_commit
from surveys.fieldwork.coding.models import CodingFrame
from surveys.fieldwork.coding.results import digest_of
from surveys.fieldwork.samples.panels import CASE_ID
from surveys.interviews.models import Response, Revision
from surveys.openrosa.erased import keep_out
from surveys.openrosa.models import Submission
from surveys.openrosa.reading import interview_if_readable
from surveys.questionnaire.models import Question, Survey
from surveys.wave_imports.checking import key_in_export
from surveys.waves.access import waves_of
from surveys.waves.columns import column_name, labels_in
from surveys.waves.designs import units_of
from surveys.waves.models import Case, Design
from surveys.waves.snapshots import read_live


def records_of(responses: Sequence[Response]) -> list[Record]:
    """Each revision as exports have it, with codes and with labels."""
    records = []
    for revision in Revision.objects.filter(response__in=responses).select_related("response"):
        questions = Question.objects.filter(version=revision.response.version_id)
        labels = {(each.name, str(one["code"])): one["label"] for each in questions for one in each.choices}
        codes = {
            name: level_text(each) for name, each in revision.answers.items() if isinstance(each, str | int | float)
        }
        for cells in (codes, {name: labels.get((name, code), code) for name, code in codes.items()}):
            records.append(Record(cells | {"response_id": str(revision.response_id)}, "response_id"))
    return records


def steps_for_designs(cases: Sequence[Case], responses: Sequence[Response]) -> list[Step]:
    """A cluster's label can be a person's id."""
    ids, steps = {"case": [each.pk for each in cases], "response": [each.pk for each in responses]}, list[Step]()
    for design in Design.objects.filter(wave__in={*(c.wave_id for c in cases), *(r.wave_id for r in responses)}):
        units = units_of(design)
        if (theirs := units.iloc[:, 0].isin(ids[str(units.columns[0])])).any():
            steps.append(partial(_replace_units, design, units[~theirs].to_parquet(index=False, compression="zstd")))
    return steps


def _replace_units(design: Design, content: bytes) -> None:
    delete_on_commit(design.units.name)
    design.units.save("units", ContentFile(content))


def steps_for_held_submissions(cases: Sequence[Case]) -> list[Step]:
    """One that waits for review, or was dismissed, has no response to go with."""
    codes, steps = {(case.wave_id, case.code) for case in cases}, list[Step]()
    for submission in Submission.objects.filter(wave__in={case.wave_id for case in cases}, response=None).iterator():
        given = interview.answers.get(CASE_ID) if (interview := interview_if_readable(submission)) else None
        if given is not None and (submission.wave_id, str(given).strip()) in codes:
            steps.append(partial(keep_out, submission.wave_id, [submission.key, submission.edits]))
    return steps


def keep_from_returning(response: Response) -> None:
    """A device, a program or a file may bring it again: under its key, an edit's key, or its id in an export."""
    sent = Submission.objects.filter(response=response).values_list("key", flat=True)
    keep_out(response.wave_id, [response.key, key_in_export(*response.exported_as), *sent])


def steps_for_codes(survey: Survey, responses: Sequence[Response]) -> list[Step]:
    """A coded wording that nobody else gave."""
    steps: list[Step] = []
    revisions, ids = list(Revision.objects.filter(response__in=responses)), [each.pk for each in responses]
    theirs = {digest_of(each) for revision in revisions for each in revision.answers.values() if isinstance(each, str)}
    for frame in CodingFrame.objects.filter(source__survey=survey, codes__digest__in=theirs).distinct():
        column, alone = column_name(frame.source_id), set(theirs)
        for wave in waves_of(survey):
            table = read_live(wave, ["response", column])[1]
            others = labels_in(table, column)[~table["response"].to_pandas().isin(ids).to_numpy()]
            alone -= set(map(digest_of, others.remove_unused_categories().categories))
        steps.append(partial(_delete_codes, frame, alone))
    return steps


def _delete_codes(frame: CodingFrame, digests: set[str]) -> None:
    frame.codes.filter(digest__in=digests).delete()


def forget_choices(survey: Survey, responses: Sequence[Response]) -> None:
    """An import makes a choice of each text that it finds, so their own words may be in the codebook."""
    given: Counter[tuple[int, str]] = Counter()
    for response in (each for each in responses if each.batch_id and each.batch_id == each.version.batch_id):
        answers = response.revisions.get(number=1).answers
        for question in Question.objects.filter(version=response.version_id):
            answer = answers.get(question.name)
            given.update(
                (question.variable_id, str(code)) for code in (answer if isinstance(answer, list) else [answer])
            )
    for version in survey.versions.exclude(batch=None) if given else ():
        for question in version.questions.all():
            for choice in question.choices:
                if times := given[question.variable_id, str(choice["code"])]:
                    choice["n"] = choice.get("n", 0) - times
            gone = {c["label"] for c in question.choices if c.get("n", 1) <= 0 and c["label"] == c["code"]}
            question.choices = [choice for choice in question.choices if choice["code"] not in gone]
            question.save(update_fields=["choices"])
            if gone:
                lists = version.definition["choice_lists"]
                lists[question.name] = [choice for choice in lists[question.name] if choice["name"] not in gone]
        version.save(update_fields=["definition", "changed_at"])
