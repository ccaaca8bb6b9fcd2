"""Listing a wave's open answers, and giving them categories."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, count

from django.db import transaction

from samplestats import InputError
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from surveys.fieldwork.coding.models import Category, Code, CodingFrame
from surveys.fieldwork.coding.results import asked_questions, digest_of, write_questions
from surveys.questionnaire.access import survey_to_edit
from surveys.questionnaire.codebook import Entry, codebook_of
from surveys.questionnaire.models import Kind, Survey, Variable
from surveys.waves.access import wave_for
from surveys.waves.columns import column_name, labels_in
from surveys.waves.models import Wave
from surveys.waves.snapshots import read_live

MOST_CATEGORIES = 200


@dataclass
class Wording:
    text: str
    responses: int
    category: str
    """Its label, or blank."""


def open_questions(survey: Survey) -> list[Entry]:
    return [entry for entry in asked_questions(survey) if entry.kind == Kind.TEXT]


def open_question(survey: Survey, name: str) -> Entry:
    if (entry := codebook_of(survey).find(name, "question")).kind != Kind.TEXT:
        raise InputError("question", f'names "{entry.name}", which is not an open question.')
    return entry


def frame_of(entry: Entry) -> CodingFrame | None:
    return CodingFrame.objects.select_related("coded").filter(source=entry.variable_id).first()


def wordings(wave: Wave, entry: Entry) -> list[Wording]:
    """The different answers of the responses that count: the uncoded first, and then the most frequent."""
    known = dict(Code.objects.filter(frame__source=entry.variable_id).values_list("digest", "category__label"))
    column = column_name(entry.variable_id)
    found: dict[str, Wording] = {}
    for text, times in labels_in(read_live(wave, ["response", column])[1], column).value_counts().items():
        digest = digest_of(str(text))
        found.setdefault(digest, Wording(str(text), 0, known.get(digest, ""))).responses += times
    return sorted(found.values(), key=lambda each: (bool(each.category), -each.responses, each.text))


@transaction.atomic
def code_answers(*, wave_id: int, by: User, question: str, codes: Mapping[str, str]) -> CodingFrame:
    """Give each wording a category by its label, in all the survey's waves. A new label makes one; blank uncodes."""
    survey = survey_to_edit(by, wave_for(by, wave_id, EDITORS).survey_id, lock=True)
    entry = open_question(survey, question)
    frame = frame_of(entry) or _new_frame(survey, entry)
    categories, changed = {each.label.casefold(): each for each in frame.categories.all()}, 0
    before = dict(frame.codes.values_list("digest", "category"))
    for text, label in codes.items():
        digest, label = digest_of(text), " ".join(label.split())
        if not label:
            changed += frame.codes.filter(digest=digest).delete()[0]
            continue
        if label.casefold() not in categories:
            categories[label.casefold()] = _new_category(frame, label, len(categories))
        if before.get(digest) != (category := categories[label.casefold()]).pk:
            frame.codes.update_or_create(digest=digest, defaults={"category": category})
            changed += 1
    if changed:
        frame.categories.exclude(pk__in=frame.codes.values("category")).delete()
        write_questions(frame)
        asking = survey.waves.filter(responses__version__questions__variable=entry.variable_id).distinct()
        for wave in asking.order_by("pk"):
            wave.touch()
        trail.record("answers.coded", frame, by=by, team=survey.team_id, survey=survey.name, wordings=changed)
    return frame


def _new_frame(survey: Survey, entry: Entry) -> CodingFrame:
    taken = set(survey.variables.values_list("name", flat=True))
    names = (f"{entry.name[:240]}_coded{number}" for number in chain([""], count(2)))
    coded = Variable.objects.create(survey=survey, name=next(n for n in names if n not in taken), kind=Kind.CHOICE)
    frame = CodingFrame.objects.create(source_id=entry.variable_id, coded=coded)
    write_questions(frame)
    return frame


def _new_category(frame: CodingFrame, label: str, held: int) -> Category:
    if held >= MOST_CATEGORIES or len(label) > 100:
        raise InputError("codes", f"can have at most {MOST_CATEGORIES} categories, of at most 100 characters each.")
    return frame.categories.create(label=label)
