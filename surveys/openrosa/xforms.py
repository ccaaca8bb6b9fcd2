"""The XForm that devices get for each version, and the version that a submission was filled in on."""

import hashlib
import html
import re
from contextlib import suppress

from django.db import transaction
from django.db.models import QuerySet

from samplewise.errors import Conflict
from surveys import logic
from surveys.openrosa.models import DeviceForm, FormFile
from surveys.questionnaire.models import Survey, Version
from surveys.waves.models import Wave

_MEDIA = re.compile(r">jr://(?:images|audio|video)/([^<]+)</")


def form_for_devices(version_id: int) -> DeviceForm:
    """Of a published version. It is converted when first asked for."""
    while not (stored := DeviceForm.objects.defer("xml").filter(pk=version_id).first()):
        version = Version.objects.select_related("survey").get(pk=version_id)
        form, files = _converted(version)
        with transaction.atomic():
            Survey.objects.select_for_update(no_key=True).get(pk=version.survey_id)
            if not (DeviceForm.objects.filter(pk=version_id) | _served(version.survey_id, form.form_id, form.label)):
                form.save()
                FormFile.objects.bulk_create(files)
    return stored


def convert_again(version: Version) -> None:
    """After an erasure. The id and label stay, since interviews on devices name those."""
    if served := DeviceForm.objects.defer("xml").filter(pk=version.pk).first():
        with suppress(Conflict):  # The erasure then lists the form as left.
            form, files = _converted(version, served.label)
            form.save()
            served.files.all().delete()
            FormFile.objects.bulk_create(files)


def version_named(wave: Wave, sent: logic.Submission) -> tuple[int, bool]:
    """The id of the version to read it by, and whether it says that it is of this survey's form."""
    if served := _served(wave.survey_id, sent.form_id, sent.version).values_list("pk", flat=True).first():
        return served, True
    # The XLSForm may have reached the device another way, and then has the id and version that its author gave it.
    published = Version.objects.filter(survey=wave.survey_id).exclude(number=None).order_by("-number")
    if named := list(published.filter(definition__settings__form_id=sent.form_id).values_list("pk", flat=True)):
        alike = list(published.filter(pk__in=named, definition__settings__version=sent.version).values_list("pk"))
        return (alike[0][0] if alike and (wave.version_id,) not in alike else wave.version_id), True
    return wave.version_id, False


def _served(survey_id: int, form_id: str, label: str) -> QuerySet[DeviceForm]:
    return DeviceForm.objects.filter(version__survey=survey_id, form_id=form_id, label=label).defer("xml")


def _converted(version: Version, label: str = "") -> tuple[DeviceForm, list[FormFile]]:
    questionnaire = logic.Questionnaire.model_validate(version.definition)
    settings = questionnaire.settings
    settings.title = " ".join((settings.title or version.survey.name).split())
    form_id = " ".join(settings.form_id.split()) or f"survey_{version.survey_id}"
    label = label or " ".join(settings.version.split()) or str(version.number)
    # Authors forget to raise the version, and a device would then keep the old questions.
    while _served(version.survey_id, form_id, label).exclude(pk=version.pk).exists():
        label = f"{label}.{version.number}"
    try:
        xform = logic.write_xform(questionnaire, form_id=form_id, version=label)
    except logic.FormError as error:
        raise Conflict(f"The questionnaire cannot be put on a device. {error}") from None
    xml = xform.xml.encode()
    form = DeviceForm(version=version, form_id=form_id, label=label, title=settings.title, xml=xml, md5=_md5(xml))
    form.media = sorted({html.unescape(name) for name in _MEDIA.findall(xform.xml)} - {"-"})
    return form, [FormFile(form=form, name=name, content=data, md5=_md5(data)) for name, data in xform.files.items()]


def _md5(content: bytes) -> str:
    return hashlib.md5(content, usedforsecurity=False).hexdigest()
