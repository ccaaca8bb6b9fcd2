from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from samplewise.accounts.current import PageRequest
from samplewise.accounts.roles import EDITORS
from samplewise.erasure.left import Why
from samplewise.ui.forms import posted
from surveys.fieldwork.erasing import services
from surveys.fieldwork.erasing.people import MOST_MATCHES, find_people
from surveys.waves.access import wave_for

_LISTS = {
    Why.NAMED: (
        "Their name or contact details",
        "These stand in other people's data or in another survey, or may be a namesake's. Correcting an answer keeps "
        "its earlier wording in that response's history.",
    ),
    Why.UNREADABLE: ("Files that could not be read", "They may be in these. Emptying a file loses all that it holds."),
    Why.IN_TRAIL: (
        "In the audit trail",
        "Someone typed these words, and the trail recorded them. Nobody can change the trail, so they stay. Only "
        "editors and admins can read it.",
    ),
    Why.PART: ("Part of their name", "These may well mean someone else."),
    Why.EMPTIED: ("Files that were emptied", "Other people's responses that were imported from these stay."),
}


class SearchForm(forms.Form):
    text = forms.CharField(
        label="Their id, name, e-mail address or phone number", max_length=500,
        help_text="In full, as the frame has it. Letter case does not matter.",
    )  # fmt: skip


class RowForm(forms.Form):
    frame_id = forms.IntegerField(min_value=1, max_value=2**62)
    row = forms.IntegerField(min_value=0, max_value=2**31)
    reading = forms.CharField(max_length=100)


class FileForm(forms.Form):
    number = forms.IntegerField(min_value=0)


def erase_case(request: PageRequest, case_id: int) -> HttpResponse:
    if request.method == "POST":
        return redirect(services.erase_case(case_id=case_id, by=request.user))
    case = services.case_to_erase(request.user, case_id)
    return render(request, "surveys/fieldwork/confirm_erasure.html", {"wave": case.wave, "whom": str(case)})


def erase_response(request: PageRequest, response_id: int) -> HttpResponse:
    if request.method == "POST":
        return redirect(services.erase_response(response_id=response_id, by=request.user))
    response = services.response_to_erase(request.user, response_id)
    return render(request, "surveys/fieldwork/confirm_erasure.html", {"wave": response.wave, "whom": str(response)})


@never_cache
def find(request: PageRequest, wave_id: int) -> HttpResponse:
    """The search is posted, so that no address or log holds what was looked for."""
    wave, form = wave_for(request.user, wave_id, EDITORS), SearchForm(posted(request))
    if (chosen := RowForm(request.POST)).is_valid():
        return redirect(services.erase_frame_row(wave_id=wave_id, by=request.user, **chosen.cleaned_data))
    matches = find_people(wave_id=wave_id, by=request.user, **form.cleaned_data) if form.is_valid() else None
    context = {"wave": wave, "form": form, "matches": matches, "most": MOST_MATCHES}
    return render(request, "surveys/fieldwork/find_person.html", context)


def erasure(request: PageRequest, erasure_id: int) -> HttpResponse:
    made = services.erasure_to_follow(request.user, erasure_id)
    if (chosen := FileForm(request.POST)).is_valid():
        services.empty_file(erasure_id=erasure_id, by=request.user, **chosen.cleaned_data)
        return redirect(made)
    left = services.still_left(made)
    lists = [(*words, rows) for why, words in _LISTS.items() if (rows := [each for each in left if each.why == why])]
    context = {"erasure": made, "lists": lists, "left": sum(each.why != Why.EMPTIED for each in left)}
    return render(request, "surveys/fieldwork/erasure.html", context)
