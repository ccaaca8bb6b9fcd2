"""Making links, and starting interviews at them."""

import io
import re
from datetime import datetime
from urllib.parse import urlsplit
from uuid import UUID

import pandas as pd
from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import transaction
from django.http import Http404

from samplestats import InputError
from samplewise.accounts.access import owned
from samplewise.accounts.models import User
from samplewise.accounts.roles import EDITORS
from samplewise.audit import trail
from samplewise.documents.spreadsheets import write_csv
from samplewise.errors import Conflict
from surveys.fieldwork.cases.states import STATES, with_states
from surveys.fieldwork.invitations.addresses import personal_path
from surveys.fieldwork.invitations.models import Arrival, ProviderLink
from surveys.fieldwork.samples.models import CONTACT_FIELDS, Selection
from surveys.fieldwork.samples.panels import CASE_ID, preloaded_for
from surveys.interviews.models import Response
from surveys.interviews.services import start_self_completion
from surveys.interviews.words import ENGLISH
from surveys.waves.access import wave_for
from surveys.waves.models import Case, Respondent, Wave


@transaction.atomic
def add_provider_link(*, wave_id: int, by: User, name: str, id_parameter: str, **redirects: str) -> ProviderLink:
    wave = wave_for(by, wave_id, EDITORS, lock=True)
    if wave.provider_links.filter(name__iexact=name).exists():
        raise InputError("name", "is that of another link of this wave. Choose another.")
    if not re.fullmatch(r"[A-Za-z0-9_.-]+", id_parameter):
        raise InputError("id_parameter", "can hold only letters, digits, dots, dashes and underscores, as in pid.")
    for field, address in redirects.items():
        if address:
            _check_redirect(field, address)
    link = wave.provider_links.create(name=name, id_parameter=id_parameter, **redirects)
    trail.record("link.made", link, by=by, team=wave.survey.team_id, wave=wave.name)
    return link


def _check_redirect(field: str, address: str) -> None:
    try:
        URLValidator(["http", "https"])(address.replace("{id}", "id"))
    except ValidationError:
        raise InputError(field, "must be a whole address, such as https://example.org/done?pid={id}.") from None
    if "{id}" in urlsplit(address).netloc:
        raise InputError(field, "cannot have {id} in its host, which would let a respondent choose the site.")


@transaction.atomic
def withdraw_link(*, link_id: int, by: User) -> ProviderLink:
    link = owned(ProviderLink.objects.all(), link_id, by=by, roles=EDITORS, team="wave__survey__team", lock=True)
    if not link.withdrawn:
        link.withdrawn = True
        link.save(update_fields=["withdrawn"])
        trail.record("link.withdrawn", link, by=by, team=link.wave.survey.team_id)
    return link


def refuse_withdrawn(response: Response) -> None:
    # Every arrival has a case, so most respondents need no query.
    if response.case_id and Arrival.objects.filter(response=response, link__withdrawn=True).exists():
        raise Http404


def personal_links(*, wave_id: int, by: User, site: str) -> bytes:
    """A CSV file with each sampled case's contact details and link."""
    wave = wave_for(by, wave_id, EDITORS)
    details = [f"respondent__contact__{name}" for name in CONTACT_FIELDS]
    cases = with_states(wave.cases.exclude(selection=None)).order_by("pk")
    rows = [
        (*texts, STATES[state], site + personal_path(wave.survey, pk, key))
        for pk, key, state, *texts in cases.values_list("pk", "selection__key", "state", "code", *details)
    ]
    file = io.BytesIO()
    write_csv([pd.DataFrame(rows, columns=["id", *CONTACT_FIELDS, "status", "link"], dtype="str")], file)
    with transaction.atomic():
        trail.record("links.exported", wave, by=by, team=wave.survey.team_id, cases=len(rows))
    return file.getvalue()


def is_used(case: Case) -> bool:
    return case.responses.filter(status=Response.Status.COMPLETE).exists()


def start_personal(selection: Selection, language: str = "", device_time: datetime | None = None) -> Response:
    """The case's key is the interview's, so any number of simultaneous starts give the same one."""
    case = selection.case
    if is_used(case):
        raise Conflict(ENGLISH["away_used"])
    return start_self_completion(
        wave_id=case.wave_id,
        key=selection.key,
        case=case,
        preloaded=preloaded_for(case),
        language=language,
        device_time=device_time,
    )


@transaction.atomic
def start_for_provider(
    link: ProviderLink, key: UUID, provider_id: str, language: str = "", device_time: datetime | None = None
) -> Response:
    """A provider's id gets one interview. Ids can be guessed, so only the browser that has its `key` can resume it."""
    wave, code = Wave.objects.select_for_update(no_key=True).get(pk=link.wave_id), f"{link.name}: {provider_id}"
    if not (case := wave.cases.filter(code=code).first()):
        case = wave.cases.create(code=code, respondent=Respondent.objects.create(survey_id=wave.survey_id))
    elif is_used(case):
        raise Conflict(ENGLISH["away_used"])
    elif case.responses.exclude(key=key).exists():
        raise Conflict(ENGLISH["away_elsewhere"])
    response = start_self_completion(
        wave_id=wave.pk,
        key=key,
        case=case,
        preloaded={CASE_ID: provider_id},
        language=language,
        device_time=device_time,
    )
    Arrival.objects.get_or_create(response=response, defaults={"link": link, "provider_id": provider_id})
    return response
