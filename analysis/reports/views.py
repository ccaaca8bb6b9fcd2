from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analysis.dashboards.models import Link
from analysis.dashboards.shared import for_link_holders
from analysis.datasets.forms import offer
from analysis.reports.services import DOCUMENTS, KINDS, MOST_TOGETHER, shared_report, start_report
from analysis.runs.access import listed_summary, on_the_same_data, run_to_read
from samplewise.accounts.current import PageRequest
from samplewise.documents.replies import download
from samplewise.ui.forms import errors_on, posted

_OFFERED = 50


class ReportForm(forms.Form):
    kind = forms.ChoiceField(choices=[(each, each) for each in KINDS])
    id = forms.IntegerField()
    format = forms.ChoiceField(choices=[(each, each) for each in DOCUMENTS])
    period = forms.CharField(required=False)
    supplier = forms.IntegerField(required=False)
    part = forms.IntegerField(required=False)
    listed = forms.ChoiceField(required=False, choices={"supplier": "Supplier", "part": "Part"})
    release = forms.IntegerField(required=False)
    without_dont_know = forms.BooleanField(required=False)
    language = forms.CharField(required=False)


@require_POST
def new(request: PageRequest) -> HttpResponse:
    form = ReportForm(request.POST)
    if not form.is_valid():
        raise Http404
    return redirect(start_report(by=request.user, **form.cleaned_data))


class TogetherForm(forms.Form):
    title = forms.CharField(max_length=120)
    along = forms.TypedMultipleChoiceField(
        label="The choice", coerce=int, error_messages={"required": "Tick at least one other analysis."}
    )
    in_full = forms.BooleanField(
        label="With all tables and diagnostics",
        help_text="Several pages for each analysis. An editor's PDF then has the settings and single records too.",
        required=False,
    )
    format = forms.ChoiceField(choices=[(each, each) for each in DOCUMENTS])


def together(request: PageRequest, run_id: int) -> HttpResponse:
    """An analysis with others of its data set, as one report."""
    run = run_to_read(request.user, run_id)
    others = list(on_the_same_data(request.user, run).exclude(pk=run_id)[:_OFFERED])
    ticked = [str(other.pk) for other in others] if len(others) < MOST_TOGETHER else []
    form = TogetherForm(posted(request), initial={"title": run.dataset or run, "along": ticked})
    offer(form, "along", [(other.pk, other.title) for other in others])
    if form.is_valid():
        with errors_on(form):
            return redirect(start_report(by=request.user, kind="analysis", id=run_id, **form.cleaned_data))
    listed = [(each, listed_summary(request.user, each)) for each in sorted([run, *others], key=lambda each: each.pk)]
    return render(request, "analysis/reports/together.html", {"run": run, "form": form, "listed": listed})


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
    path("reports/analyses/<int:run_id>/", together, name="together"),
    path("shared/<slug:secret>/report.<slug:format>", shared, name="shared"),
]
