"""The secret addresses of links."""

from urllib.parse import quote
from uuid import UUID

from django.http import Http404
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from surveys.fieldwork.cases.states import QUOTA_FULL, SCREENED_OUT
from surveys.fieldwork.invitations.models import ProviderLink
from surveys.fieldwork.samples.models import Selection
from surveys.questionnaire.models import Survey


def personal_path(survey: Survey, case_id: int, key: UUID) -> str:
    return reverse("fieldwork:personal_link", args=[case_id, _secret(survey, key)])


def provider_path(link: ProviderLink) -> str:
    path = reverse("fieldwork:provider_link", args=[link.pk, _secret(link.wave.survey, link.key)])
    return f"{path}?{link.id_parameter}="


def selection_at(case_id: int, secret: str) -> Selection:
    selection = Selection.objects.select_related("case__wave__survey").filter(pk=case_id).first()
    if not (selection and constant_time_compare(secret, _secret(selection.case.wave.survey, selection.key))):
        raise Http404
    return selection


def link_at(link_id: int, secret: str) -> ProviderLink:
    link = ProviderLink.objects.select_related("wave__survey").filter(pk=link_id, withdrawn=False).first()
    if not (link and constant_time_compare(secret, _secret(link.wave.survey, link.key))):
        raise Http404
    return link


def way_back(link: ProviderLink, outcome: str, provider_id: str) -> str:
    """Where the provider wants a respondent whose interview ended so, or blank."""
    address = {SCREENED_OUT: link.on_screen_out, QUOTA_FULL: link.on_quota_full}.get(outcome, link.on_complete)
    return address.replace("{id}", quote(provider_id, safe=""))


def _secret(survey: Survey, key: UUID) -> str:
    return salted_hmac("link", str(key), survey.link_key, algorithm="sha256").hexdigest()[:32]
