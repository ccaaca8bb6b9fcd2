"""Working a study out."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
from django.core.files.base import ContentFile
from django.utils import timezone

import samplestats
from qc.trends.alerts import mailing, raising
from qc.trends.models import Study
from qc.trends.studies.dated import days_in, with_days
from qc.trends.studies.logged import DAY, MOST_READINGS, logged_table, suggested_params
from samplestats import Result
from samplestats.core.progress import stage
from samplestats.core.registry import Method
from samplestats.quality.classifier.training import Classifier
from samplestats.quality.process.frozen import freeze, frozen_notes, known_limits, latest_signal
from samplewise.audit import trail
from samplewise.files.leftovers import delete_on_commit
from samplewise.jobs.claim import Claim
from samplewise.jobs.kinds import job_kind
from samplewise.uploads.services import discard_upload, read_and_store

_OUTCOME = (
    *("frozen", "frozen_at", "frozen_table", "classifier", "signalling", "summary", "updated_at"),
    *("result_file", "result_job", "result_table", "exact_edges"),
)


def method_of(study: Study) -> Method:
    method = samplestats.find_method(study.method)
    assert method
    return method


@job_kind("trends.study")
def study_job(claim: Claim) -> None:
    study = Study.objects.filter(pk=claim.job.subject_id).select_related("upload", "characteristic").first()
    if study is None:
        return
    if replacing := study.replacement is not None and study.job_id == claim.job.pk:
        study.upload = study.replacement
    with stage(0, 0.4, "Reading the data"):
        data = _data(study, claim)
    current = Study.objects.filter(pk=study.pk, revision=study.revision, result_job__lt=claim.job.pk)
    if replacing and not study.params_json:  # No column has been chosen yet, so any table will do.
        with claim.finishing():
            if stored := current.select_for_update().first():
                _take_replacement(stored, claim)
        return
    study.result_table = str(study.upload.table_file) if study.upload else ""
    params = suggested_params(study, list(data.columns)) | study.params
    with stage(0.4, 0.9, "Computing"):
        result, signal = (
            _chart(study, data, params) if study.method == Study.Method.CHART else _other(study, data, params)
        )
    if study.characteristic and len(data) == MOST_READINGS:
        result = replace(result, notes=[f"It covers the latest {MOST_READINGS:,} readings.", *result.notes])
    study.result_file.save("result", ContentFile(result.to_json().encode()), save=False)
    study.summary, study.signalling = result.summary.replace("\0", ""), signal is not None
    study.result_job, study.updated_at, study.exact_edges = claim.job.pk, timezone.now(), False
    with claim.finishing(study.result_file):
        stored = current.select_for_update().first()
        discard_result(stored or study)
        if stored:
            study.save(update_fields=_OUTCOME)
            if replacing:
                _take_replacement(stored, claim)
            raising.review_chart(study, signal)
            mailing.queue_mail(claim.job)


def discard_result(study: Study) -> None:
    if name := study.result_file.name:
        delete_on_commit(name)


def _take_replacement(study: Study, claim: Claim) -> None:
    earlier, study.upload, study.replacement = study.upload, study.replacement, None
    study.save(update_fields=["upload", "replacement"])
    trail.record("study.file_replaced", study, by=claim.job.by, team=study.team_id)
    if earlier:
        discard_upload(earlier)


def _data(study: Study, claim: Claim) -> pd.DataFrame:
    if study.upload is None:
        return logged_table(study)
    if not study.upload.ready:
        read_and_store(study.upload, claim)
        with claim.writing(study.upload.table_file):
            study.upload.save()
    return study.upload.table().for_analysis()


def _other(study: Study, data: pd.DataFrame, params: dict[str, Any]) -> tuple[Result, None]:
    method = method_of(study)
    result = method.function(data=data, **params)
    if study.method == Study.Method.CLASSIFIER:
        given = {name: each.default for name, each in method.parameters.items()} | method.check(params, data)
        training = {name: given[name] for name in ("columns", "by", "classes", "alpha", "beta")}
        study.classifier = Classifier.train(
            data, **training, best_first=given["order"] == "separation"
        ).trained.to_dict()
    return result, None


def _chart(study: Study, data: pd.DataFrame, params: dict[str, Any]) -> tuple[Result, str | None]:
    """The first run sets the limits, and every later one is held to them. Also names the latest signal."""
    chart = partial(method_of(study).function, data=data)
    if study.frozen is None:
        result = chart(**params)
        study.frozen, study.frozen_at = freeze(result, data, params), timezone.now()
        study.frozen_table = study.result_table
    else:
        # The baseline's end is marked only while the data still start where they did.
        same_start = study.frozen_table == study.result_table if study.upload else data.index[0] == 0
        result = chart(**known_limits(study.frozen, data, params | ({} if same_start else {"baseline": None})))
        result = replace(result, notes=[*frozen_notes(study.frozen, params), *result.notes])
    if (days := days_in(data, params) if study.upload else pd.to_datetime(data[DAY])) is not None:
        result = with_days(result, data, params, days)
    if (point := latest_signal(result)) is None:
        return result, None
    row = result.tables["points"].iloc[point - 1]
    place = row["subgroup"] if "subgroup" in row else point + (0 if study.upload else int(data.index[0]))
    return result, f"{row['statistic']:.6g} at {place}" if study.upload else str(place)
