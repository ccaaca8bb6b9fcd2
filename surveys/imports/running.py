"""The job that reads a file and turns it into waves: all of them, or none."""

from django.db.models import F

from samplestats import InputError
from samplestats.core.progress import stage
from samplewise.audit import trail
from samplewise.jobs.claim import Claim, ClaimLost
from samplewise.jobs.models import Status
from samplewise.uploads.services import read_original
from surveys.imports.clearing import clear_after, clear_hidden
from surveys.imports.layout import Layout
from surveys.imports.models import Import
from surveys.imports.questions import Column, questionnaire_of, read_questions
from surveys.imports.sample import Sample, read_sample
from surveys.imports.writing import Writer
from surveys.questionnaire.codebook import Codebook, codebook_of
from surveys.questionnaire.models import Kind, Survey, Version
from surveys.questionnaire.publishing import give_number, write_codebook
from surveys.waves.access import waves_of
from surveys.waves.designs import design_of
from surveys.waves.models import NOT_HIDDEN, Case, Wave
from surveys.waves.services import refuse_taken_names
from surveys.weighting.applying import scheme_of


def run_import(claim: Claim) -> None:
    batch = Import.objects.select_related("survey", "upload").get(pk=claim.job.subject_id)
    # A worker that was killed could not clear up after itself.
    abandoned = batch.survey.imports.filter(job__status__in=(Status.FAILED, Status.CANCELLED), versions__isnull=False)
    for earlier in [batch, *abandoned]:
        clear_hidden(claim.writing, earlier)
    try:
        _import(claim, batch)
    except (Exception, ClaimLost):
        clear_after(claim, batch, clear_hidden)
        raise


def _import(claim: Claim, batch: Import) -> None:
    survey, layout = batch.survey, Layout(**batch.layout)
    with stage(0, 0.15, "Reading the file"):
        table = read_original(batch.upload)
    sample, codebook = read_sample(table, layout), codebook_of(survey)
    names = [wave.name for wave in sample.waves]
    refuse_taken_names(survey, names)
    columns = read_questions(table, layout, sample, codebook)
    continued = _continued_wave(survey, layout, sample)
    batch.notes = [*table.notes, *_notes(columns, codebook)]
    del table

    version = Version(survey=survey, batch=batch, by=claim.job.by)
    version.definition = questionnaire_of(columns, survey.name).model_dump(exclude_defaults=True) | {"format": 1}
    with claim.writing():
        version.save()
        write_codebook(version, [(column.question, column.kind) for column in columns])
    with stage(0.15, 1, "Storing the responses"):
        writer = Writer(claim, batch, sample, columns)
        _write_waves(writer, version, layout, continued)
    with claim.finishing():
        refuse_taken_names(Survey.objects.select_for_update(no_key=True).get(pk=survey.pk), names)
        if scheme_of(Wave(survey=survey)) != writer.scheme:  # The targets changed meanwhile.
            batch.waves.update(revision=F("revision") + 1)
        give_number(version)
        batch.visible, batch.rows = True, len(sample.frame)
        batch.save(update_fields=["visible", "rows", "notes"])
        trail.record("import.finished", batch, by=claim.job.by, team=survey.team_id, rows=batch.rows, waves=len(names))


def _write_waves(writer: Writer, version: Version, layout: Layout, continued: Wave | None) -> None:
    panel = layout.respondent and layout.carry_over in (None, "respondents")
    # The samples that a wave could continue, each with its respondents by their codes.
    samples = {continued.sample_id: _respondents_of(continued.sample_id) if panel else {}} if continued else {}
    for new in writer.sample.waves:
        if panel:
            codes = writer.sample.frame["respondent"].iloc[new.rows].tolist()
            first_id = next((pk for pk in reversed(samples) if not samples[pk].keys().isdisjoint(codes)), None)
        else:
            first_id = next(iter(samples), None) if layout.carry_over == "clusters" else None
        with writer.claim.writing():
            wave = version.survey.waves.create(
                name=new.name,
                status=Wave.Status.CLOSED,
                version=version,
                starts_on=new.starts_on,
                ends_on=new.ends_on,
                continues_id=first_id,
                counted=len(new.rows),
                opt_in=layout.opt_in,
                batch=writer.batch,
            )
        respondents = samples.setdefault(wave.sample_id, {})
        writer.write_wave(wave, new.rows, respondents if panel else {})


def _respondents_of(sample_id: int) -> dict[str, int]:
    waves = Wave.objects.filter(NOT_HIDDEN, continues=sample_id).values_list("pk", flat=True)
    cases = Case.objects.filter(wave__in=[sample_id, *waves]).order_by("pk")
    return dict(cases.values_list("code", "respondent").iterator())


def _continued_wave(survey: Survey, layout: Layout, sample: Sample) -> Wave | None:
    """The survey's latest wave that has the ids or clusters which are said to carry over."""
    carried = layout.carry_over or ("respondents" if layout.respondent else "none")
    if carried == "none":
        return None
    earlier = waves_of(survey)
    for wave in reversed(earlier):
        sources = design.sources if (design := design_of(wave)) else {}
        if wave.cases.exists() if carried == "respondents" else "cluster" in sources:
            for role, name in (("strata", "stratum"), ("clusters", "cluster")):
                if (name in sources) != (role in sample.columns):
                    raise InputError(
                        role,
                        f"must be {'named' if name in sources else 'left out'}, as in wave {wave.name}, since "
                        f"{carried} carry over from it. Otherwise say that nothing carries over.",
                    )
            return wave
    if layout.carry_over and earlier and len(sample.waves) == 1:
        raise InputError("carry_over", f"names {carried}, but no earlier wave says which {carried} it had.")
    return None


def _notes(columns: list[Column], codebook: Codebook) -> list[str]:
    """What could surprise."""
    known, given = {entry.name for entry in codebook}, [column.question.name for column in columns]
    lists = {
        "New to this survey": [name for name in given if known and name not in known],
        "Not asked in these waves": sorted(known - set(given)),
        "Kept as free text, which viewers never see": [c.question.name for c in columns if c.kind == Kind.TEXT],
    }
    return [f"{what}: {', '.join(names[:20])}{', …' * (len(names) > 20)}." for what, names in lists.items() if names]
