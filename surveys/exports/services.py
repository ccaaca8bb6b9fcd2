"""Asking for an export, and the job that makes it."""

from collections.abc import Collection
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from django.urls import reverse
from django.utils.text import slugify

from samplestats import InputError
from samplestats.core.progress import stage
from samplewise.accounts.models import User
from samplewise.documents.exports import export_kind, start_export
from samplewise.documents.models import Export
from samplewise.errors import Conflict
from surveys.exports.formats import FORMATS
from surveys.exports.gathering import gather
from surveys.exports.plan import plan_tables
from surveys.exports.scratch import Scratch
from surveys.questionnaire.access import survey_to_edit
from surveys.questionnaire.models import Kind, Survey
from surveys.questionnaire.translations import published, translations_of
from surveys.waves.access import waves_of


def export_responses(
    *,
    survey_id: int,
    by: User,
    format: str = "csv",
    waves: Collection[int] = (),
    labels: bool = False,
    contacts: bool = False,
    language: str = "",
) -> Export:
    """Of all waves, unless some are named. With `labels`, choices are written in words and not as codes."""
    survey = survey_to_edit(by, survey_id)
    known = {wave.pk: wave for wave in waves_of(survey)}
    if not known:
        raise Conflict(f"{survey.name} has no waves yet, so there is nothing to export.")
    if unknown := set(waves) - known.keys():
        raise InputError("waves", f"names {min(unknown)}, which is not the id of a wave of this survey.")
    language = translations_of(published(survey)).find(language)
    title = " ".join([survey.name, *(known[pk].name for pk in waves if len(waves) == 1), language])
    stem = (slugify(title, allow_unicode=True)[:100] or "survey") + ("-with-contacts" if contacts else "")
    return start_export(
        responses_export,
        survey.pk,
        by=by,
        team=survey.team_id,
        filename=f"{stem}.{FORMATS[format].ending}",
        back=reverse("surveys:export", args=[survey.pk]),
        format=format,
        waves=sorted(waves),
        labels=labels,
        contacts=contacts,
        language=language,
    )


@export_kind("survey.responses")
def responses_export(export: Export, file: IO[bytes]) -> None:
    survey, options = Survey.objects.get(pk=export.subject_id), export.options
    chosen = FORMATS[options["format"]]
    waves = [wave for wave in waves_of(survey) if not options["waves"] or wave.pk in options["waves"]]
    language = options.get("language", "")
    tables = plan_tables(survey, chosen.naming, contacts=options["contacts"], waves=waves, language=language)
    for column in (column for table in tables for column in table.columns):
        column.in_words = options["labels"] and column.kind in (Kind.CHOICE, Kind.CHOICES)
    with TemporaryDirectory() as folder:
        with ExitStack() as filling, stage(0, 0.6, "Reading the responses"):
            scratch = {
                table: filling.enter_context(closing(Scratch(table, Path(folder), dates=chosen.extension != "csv")))
                for table in tables
            }
            for table, cells in gather(waves, tables):
                scratch[table].add(cells)
        with stage(0.6, 1, "Writing the file"):
            chosen.write(list(scratch.values()), file, Path(folder))
