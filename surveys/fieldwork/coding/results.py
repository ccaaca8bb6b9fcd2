"""How categories get into the codebook and the snapshots, from which all results are made."""

import hashlib

import pyarrow as pa
from django.utils import timezone

from surveys.fieldwork.coding.models import CodingFrame
from surveys.questionnaire.codebook import Codebook, Entry, codebook_of
from surveys.questionnaire.models import Choice, Question, Survey, Version
from surveys.waves.columns import asked_name, column_name, labels_in
from surveys.waves.models import Wave

UNCODED = "uncoded"


def digest_of(text: str) -> str:
    return hashlib.sha256(" ".join(text.casefold().split()).rstrip(".! ").encode()).hexdigest()


def write_questions(frame: CodingFrame) -> None:
    """Put the coded variable after its source in every version that has that."""
    choices = [Choice(code=each.code, label=each.label) for each in frame.categories.all()]
    choices.append(Choice(code=UNCODED, label="Not coded yet"))
    sources = list(Question.objects.filter(variable=frame.source_id, repeat=""))
    for source in sources:
        label = f"{source.label or source.name} (coded)"
        fields = {"position": source.position, "name": frame.coded.name, "label": label, "choices": choices}
        Question.objects.update_or_create(version_id=source.version_id, variable=frame.coded, defaults=fields)
    # Codebooks are cached by this time.
    Version.objects.filter(pk__in=[source.version_id for source in sources]).update(changed_at=timezone.now())


def extend_new_version(instance: Version, update_fields: frozenset[str] | None, **signal: object) -> None:
    if "number" in (update_fields or ()):
        for frame in CodingFrame.objects.filter(source__survey=instance.survey_id):
            write_questions(frame)


def coded_columns(wave: Wave, table: pa.Table) -> dict[str, pa.Array]:
    columns = {}
    for frame in CodingFrame.objects.filter(source__survey=wave.survey_id):
        if (source := column_name(frame.source_id)) in table.column_names:
            known = {each.digest: each.category.code for each in frame.codes.select_related("category")}
            texts = labels_in(table, source)
            codes = pa.array([known.get(digest_of(text), UNCODED) for text in texts.categories], pa.string())
            columns[column_name(frame.coded_id)] = codes.take(pa.array(texts.codes, mask=texts.codes < 0))
            columns[asked_name(frame.coded_id)] = table[asked_name(frame.source_id)]
    return columns


def without_coded(survey: Survey) -> Codebook:
    """The variables that responses themselves hold."""
    coded = set(CodingFrame.objects.filter(source__survey=survey).values_list("coded", flat=True))
    codebook = codebook_of(survey)
    return Codebook([entry for entry in codebook if entry.variable_id not in coded], codebook.versions)


def asked_questions(survey: Survey) -> list[Entry]:
    """What has no wording was calculated or preloaded, and is nobody's answer."""
    return [entry for entry in without_coded(survey) if entry.label or entry.imported]
