"""Fieldwork's say as a response is finished, whether on the web, on a device or through the API."""

from collections.abc import Mapping
from dataclasses import replace

from surveys.fieldwork.cases.states import QUOTA_FULL, SCREENED_OUT
from surveys.fieldwork.invitations.addresses import way_back
from surveys.fieldwork.invitations.models import Arrival
from surveys.fieldwork.quotas.models import Quota
from surveys.fieldwork.quotas.services import first_full, quotas_fitting
from surveys.fieldwork.samples.panels import CASE_ID
from surveys.interviews.gates import Ending, end_with
from surveys.interviews.models import Response, Revision
from surveys.interviews.words import ENGLISH
from surveys.waves.models import Case


def end_interview(response: Response, answers: Mapping[str, object]) -> Ending:
    """It runs under the wave's lock, so two that finish together cannot both take a quota's last place."""
    arrival = Arrival.objects.select_related("link").filter(response=response).first() if response.case_id else None
    if not response.case_id and answers.get(CASE_ID) is not None:
        response.case = _case_named(response, answers)
    ending = _ending(response, fitting := quotas_fitting(response, answers))
    if fitting:
        response.quotas.add(*fitting)
    return replace(ending, redirect=way_back(arrival.link, ending.outcome, arrival.provider_id)) if arrival else ending


def follow_case_id(instance: Revision, **signal: object) -> None:
    """A mistyped id gave the response someone else's case, and with it their weight and their right to erase it."""
    response, earlier = instance.response, instance.response.revisions.get(number=instance.number - 1)
    if instance.answers.get(CASE_ID) == earlier.answers.get(CASE_ID):
        return
    if response.case_id and response.case != _case_named(response, earlier.answers):
        return  # It got its case another way, as from a provider's link.
    response.case = _case_named(response, instance.answers)
    if not response.excluded and not (ending := _ending(response, [])).counts:
        end_with(response, ending)
        response.wave.touch(counted=-1)
    response.save(update_fields=["case", "excluded", "paradata"])


def _case_named(response: Response, answers: Mapping[str, object]) -> Case | None:
    code = answers.get(CASE_ID)
    return None if code is None else Case.objects.filter(wave=response.wave_id, code=str(code).strip()).first()


def _ending(response: Response, quotas: list[Quota]) -> Ending:
    if response.case_id and Response.objects.filter(case=response.case_id).exclude(pk=response.pk).counting().exists():
        return Ending("repeated", counts=False, message=ENGLISH["away_repeated"])
    if not (quota := first_full(quotas)):
        return Ending()
    if quota.limit:
        return Ending(QUOTA_FULL, counts=False, message=ENGLISH["away_no_room"])
    return Ending(SCREENED_OUT, counts=False, message=ENGLISH["away_screened_out"])
