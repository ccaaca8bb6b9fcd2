from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analysis.dashboards.models import Link
from analysis.dashboards.shared import for_link_holders
from analysis.reports.services import DOCUMENTS, KINDS, shared_report, start_report
from samplewise.accounts.current import PageRequest
from samplewise.documents.replies import download


class ReportForm(forms.Form):
    kind = forms.ChoiceField(choices=[(each, each) for each in KINDS])
    id = forms.IntegerField()
    format = forms.ChoiceField(choices=[(each, each) for each in DOCUMENTS])
    period = forms.CharField(required=False)
    release = forms.IntegerField(required=False)
    without_dont_know = forms.BooleanField(required=False)


@require_POST
def new(request: PageRequest) -> HttpResponse:
    form = ReportForm(request.POST)
    if not form.is_valid():
        raise Http404
    return redirect(start_report(by=request.user, **form.cleaned_data))


@for_link_holders
def shared(request: HttpRequest, link: Link, format: str) -> HttpResponseBase:
    """Looks again each second while the file is being made, and then offers it."""
    if format not in DOCUMENTS:
        raise Http404
    export = shared_report(link, format)
    if export.file and "download" in request.GET:
        return download(export.file.open("rb"), export.filename)
    response = render(request, "analysis/reports/waiting.html", {"link": link, "export": export})
    if export.job and export.job.active:
        response["Refresh"] = "1"
    return response


app_name = "reports"
urlpatterns = [
    path("reports/", new, name="new"),
    path("shared/<slug:secret>/report.<slug:format>", shared, name="shared"),
]
