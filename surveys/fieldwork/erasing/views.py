from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from samplewise.accounts.current import PageRequest
from surveys.fieldwork.erasing import services


@require_POST
def erase_case(request: PageRequest, case_id: int) -> HttpResponse:
    return redirect(services.erase_case(case_id=case_id, by=request.user))


@require_POST
def erase_response(request: PageRequest, response_id: int) -> HttpResponse:
    return redirect(services.erase_response(response_id=response_id, by=request.user))


def erasure(request: PageRequest, erasure_id: int) -> HttpResponse:
    context = {"erasure": services.erasure_to_follow(request.user, erasure_id)}
    return render(request, "surveys/fieldwork/erasure.html", context)
