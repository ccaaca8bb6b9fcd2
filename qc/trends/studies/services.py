"""Making, changing and using studies."""

import json
from collections.abc import Mapping
from datetime import date
from typing import Any

from django.core.files import File
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from qc.catalog.models import Characteristic, Supplier
from qc.lots.models import Lot
from qc.trends.alerts.raising import review_chart
from qc.trends.models import Study
from qc.trends.studies.access import study_to_edit, study_to_read
from qc.trends.studies.logged import KINDS_FOR, reading_name, suggested_params
from qc.trends.studies.running import discard_result, method_of, study_job
from samplestats import InputError, Result
from samplestats.core.kinds import LevelValue
from samplestats.core.parameters import suggest
from samplestats.quality.classifier.one_item import classify_item
from samplestats.quality.classifier.trained import Trained
from samplestats.quality.process.frozen import BEHIND_THE_LIMITS
from samplewise.accounts.access import team_for
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.errors import Conflict
from samplewise.jobs.models import Queue, Status
from samplewise.jobs.services import enqueue
from samplewise.uploads.models import Upload
from samplewise.uploads.services import QUICK_BYTES, Sequel, discard_upload, receive, start_reading


def characteristics_for(team_id: int, method: str) -> QuerySet[Characteristic]:
    suitable = Characteristic.objects.filter(part__team=team_id, kind__in=KINDS_FOR.get(method, ()))
    return suitable.select_related("part").order_by("part__name_key", "retired", "id")


def create_study(
    *,
    team_id: int,
    by: User,
    name: str,
    method: str,
    file: "File[bytes] | None" = None,
    options: Mapping[str, Any] | None = None,
    characteristic: int | None = None,
    supplier: int | None = None,
    lot_code: str = "",
    since: date | None = None,
    params: Mapping[str, Any] | None = None,
) -> Study:
    """With `params` it is worked out at once. Without, it waits for `set_params`, once any file has been read."""
    study = Study(team=team_for(by, team_id, EDITORS), by=by, name=name, method=method, lot_code=lot_code, since=since)
    if (file is None) == (characteristic is None):
        raise InputError("file", "or a logged characteristic is needed. Give one of the two.")
    if params is not None:
        study.params_json = _checked(study, params)
    if file is None:
        _follow(study, characteristic, supplier)
    elif supplier or lot_code or since:
        raise InputError("file", "is used whole. A supplier, lot code or date only narrows logged readings.")
    upload = file and receive(team_id=team_id, by=by, file=file, options=options or {})
    with transaction.atomic():
        if upload:
            upload.save()
            study.upload = upload
        study.save()
        trail.record("study.created", study, by=by, team=team_id, method=method)
        if params is not None:
            _queue(study, by)
        elif upload:
            start_reading(upload, by=by, page=study.get_absolute_url())
    return study


@transaction.atomic
def set_params(*, study_id: int, by: User, params: Mapping[str, Any], name: str = "") -> Study:
    """A chart keeps its frozen limits, unless a setting that they rest on changes."""
    study = study_to_edit(by, study_id, lock=True)
    before = suggested_params(study, []) | study.params
    study.params_json, study.name = _checked(study, params), name or study.name
    after = suggested_params(study, []) | study.params
    if any(before.get(each) != after.get(each) for each in BEHIND_THE_LIMITS):
        study.frozen = study.frozen_at = None
    return _revise(study, by, "study.changed")


@transaction.atomic
def run_again(*, study_id: int, by: User) -> Study:
    return _revise(study_to_edit(by, study_id, lock=True), by, "study.run")


@transaction.atomic
def reset_limits(*, study_id: int, by: User, since: date | None = None) -> Study:
    """Estimate a chart's limits afresh, as after a deliberate change. Logged readings before `since` are left out."""
    study = study_to_edit(by, study_id, lock=True)
    if study.method != Study.Method.CHART:
        raise Conflict("Only a control chart has limits to set.")
    if since and study.upload:
        raise InputError("since", "is only for logged readings. Upload a file that starts where you want.")
    study.frozen, study.frozen_at, study.since = None, None, since
    return _revise(study, by, "study.limits_reset")


def replace_file(*, study_id: int, by: User, file: "File[bytes]", options: Mapping[str, Any] | None = None) -> Study:
    """Work the study out on newer data. A chart keeps its limits. Until that has worked, the old file stays."""
    study = study_to_edit(by, study_id)
    if study.upload is None:
        raise Conflict(f"{study} follows logged readings, and takes no file.")
    upload = receive(team_id=study.team_id, by=by, file=file, options=options or {})
    with transaction.atomic():
        study = study_to_edit(by, study_id, lock=True)
        upload.save()
        _set_replacement(study, upload)
        _queue(study, by)
    return study


def try_again_once_read(upload: Upload) -> Sequel:
    """A replacement is read on its own after the reader's questions have been answered."""

    def queue() -> None:
        if upload.job and (study := Study.objects.filter(replacement=upload).select_for_update().first()):
            _queue(study, upload.job.by)

    return [], queue


@transaction.atomic
def delete_study(*, study_id: int, by: User) -> None:
    study = study_to_edit(by, study_id, lock=True)
    trail.record("study.deleted", study, by=by, team=study.team_id)
    review_chart(study, None)
    discard_result(study)
    study.delete()
    for upload in filter(None, (study.upload, study.replacement)):
        discard_upload(upload)


def refresh_studies(lots: QuerySet[Lot]) -> None:
    """Queue the control charts and capability studies that follow these lots' readings."""
    of_part = lots.filter(part=OuterRef("characteristic__part"))
    methods = Study.Method.CHART, Study.Method.CAPABILITY
    studies = Study.objects.filter(method__in=methods, characteristic__isnull=False).exclude(params_json="")
    following = Q(Exists(of_part), supplier=None) | Q(Exists(of_part.filter(supplier=OuterRef("supplier"))))
    for study in studies.filter(following).exclude(job__status=Status.QUEUED).select_related("by"):
        _queue(study, study.by)


def trained_classifier(study: Study) -> Trained:
    if study.classifier is None:
        raise Conflict(f"{study} is not a trained classifier.")
    return Trained.from_dict(study.classifier)


def classify(*, study_id: int, by: User, observation: Mapping[str, LevelValue | None]) -> Result:
    """Where an item stands after the measurements so far. Nothing is stored."""
    trained = trained_classifier(study_to_read(by, study_id))
    names = [feature.name for feature in trained.features]
    for unknown in observation.keys() - set(names):
        raise InputError("observation", f'names "{unknown[:100]}". The features are, in order: {", ".join(names)}.')
    return classify_item(trained, observation)


def _follow(study: Study, characteristic_id: int | None, supplier_id: int | None) -> None:
    study.characteristic = characteristics_for(study.team_id, study.method).filter(pk=characteristic_id or 0).first()
    if study.characteristic is None:
        kinds = " or ".join(kind.label.lower() for kind in KINDS_FOR.get(study.method, ()))
        wanted = f"must be one of this team's, of the kind {kinds}." if kinds else "cannot train it. Upload a table."
        raise InputError("characteristic", wanted)
    if supplier_id is not None and not Supplier.objects.filter(team=study.team_id, pk=supplier_id).exists():
        raise InputError("supplier", "is not one of this team's.")
    study.reading, study.supplier_id = reading_name(study.characteristic), supplier_id


def _checked(study: Study, params: Mapping[str, Any]) -> str:
    """Each value is checked now. What is missing, or does not suit the data, shows when the job has those."""
    method = method_of(study)
    known = {name: parameter for name, parameter in method.parameters.items() if name != "observation"}
    for unknown in params.keys() - known.keys():
        raise InputError(unknown, f"is not a setting of this study. {suggest(unknown, known)}")
    return json.dumps(
        {name: value if value is None else known[name].check(value, None) for name, value in params.items()}
    )


def _set_replacement(study: Study, upload: Upload | None) -> None:
    earlier, study.replacement = study.replacement, upload
    study.save(update_fields=["replacement"])
    if earlier:
        discard_upload(earlier)


def _revise(study: Study, by: User, action: str) -> Study:
    """A replacement that is on its way is tried with the change. One that has failed is given up."""
    if study.replacement and not (study.replacement.job and study.replacement.job.active):
        _set_replacement(study, None)
    study.revision += 1
    study.save()
    trail.record(action, study, by=by, team=study.team_id)
    _queue(study, by)
    return study


def _queue(study: Study, by: User) -> None:
    upload, page = study.replacement or study.upload, study.get_absolute_url()
    queue = Queue.LONG if upload and upload.size > QUICK_BYTES else Queue.SHORT
    study.job = enqueue(study_job, study.pk, by=by, team=study.team_id, title=study.name, page=page, queue=queue)
    study.save(update_fields=["job"])
    if upload and (study.replacement or not upload.ready):
        upload.job, upload.questions = study.job, []
        upload.save(update_fields=["job", "questions"])
