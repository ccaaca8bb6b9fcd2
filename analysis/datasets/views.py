from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analysis.datasets.access import dataset_to_use, datasets_of
from analysis.datasets.forms import NameForm, UploadForm
from analysis.datasets.services import rename_dataset, upload_dataset
from analysis.runs.access import runs_of
from analysis.runs.deleting import delete_dataset
from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.roles import EDITORS
from samplewise.ui.forms import errors_on, posted
from samplewise.ui.paging import page_of, search_words

_LATEST_RUNS = 8


def dataset_list(request: PageRequest) -> HttpResponse:
    team = current_team(request, EDITORS)
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        with errors_on(form):
            return redirect(upload_dataset(team_id=team.pk, by=request.user, **form.cleaned_data))
    datasets = datasets_of(request.user, team.pk)
    for word in search_words(request):
        datasets = datasets.filter(name__icontains=word)
    return render(request, "analysis/datasets/list.html", {"page": page_of(request, datasets), "form": form})


def one_dataset(request: PageRequest, dataset_id: int) -> HttpResponse:
    dataset = dataset_to_use(request.user, dataset_id)
    form = NameForm(posted(request), initial={"name": dataset.name})
    if form.is_valid():
        return redirect(rename_dataset(dataset_id=dataset_id, by=request.user, **form.cleaned_data))
    runs = runs_of(request.user, dataset.team_id).filter(dataset=dataset)[:_LATEST_RUNS]
    context = {"dataset": dataset, "upload": dataset.upload, "runs": runs, "form": form}
    return render(request, "analysis/datasets/dataset.html", context)


@require_POST
def delete(request: PageRequest, dataset_id: int) -> HttpResponse:
    delete_dataset(dataset_id=dataset_id, by=request.user)
    messages.success(request, "The data set and its analyses were deleted.")
    return redirect("datasets:list")


app_name = "datasets"
urlpatterns = [
    path("", dataset_list, name="list"),
    path("<int:dataset_id>/", one_dataset, name="dataset"),
    path("<int:dataset_id>/delete/", delete, name="delete"),
]
