"""The secret address at which a respondent fills in their own interview."""

from django.http import Http404
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from surveys.interviews.gates import admit
from surveys.interviews.models import Response
from surveys.interviews.services import is_self_completion


def address_of(response: Response) -> str:
    return reverse("surveys:answer", args=[response.pk, _secret(response)])


def response_at(response_id: int, secret: str) -> Response:
    response = Response.objects.select_related("wave__survey").filter(pk=response_id).first()
    if not (response and is_self_completion(response) and constant_time_compare(secret, _secret(response))):
        raise Http404
    if not response.complete:
        admit(response)
    return response


def _secret(response: Response) -> str:
    """160 bits, worked out afresh so that the database holds no address. A restore may reuse an id, but not a key."""
    return salted_hmac("respondent", f"{response.pk} {response.key}", algorithm="sha256").hexdigest()[:40]
