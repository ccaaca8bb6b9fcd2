from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from samplewise.accounts.current import PageRequest
from samplewise.ui.forms import errors_on, posted
from samplewise.uploads.forms import OptionsForm, QuestionsForm
from samplewise.uploads.services import read_again, upload_to_use


def reading(request: PageRequest, upload_id: int, form_class: type[OptionsForm | QuestionsForm]) -> HttpResponse:
    upload = upload_to_use(request.user, upload_id)
    if upload.job is None:
        raise Http404
    form = form_class(posted(request), upload=upload)
    if form.is_valid():
        with errors_on(form):
            return redirect(read_again(upload_id=upload_id, by=request.user, options=form.cleaned_data).page)
    return render(request, "uploads/reading.html", {"upload": upload, "form": form})


app_name = "uploads"
urlpatterns = [
    path("<int:upload_id>/options/", reading, {"form_class": OptionsForm}, name="options"),
    path("<int:upload_id>/questions/", reading, {"form_class": QuestionsForm}, name="questions"),
]
