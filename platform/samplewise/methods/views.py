from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from samplestats import InputError
from samplestats.distributions.catalog import NOTATIONS
from samplewise.methods.controls.base import Typed
from samplewise.methods.controls.distribution import Distribution


def preview(request: HttpRequest) -> HttpResponse:
    """The picture of a distribution that is being filled in."""
    from samplestats.distributions.preview import preview as draw

    control = Distribution("This", NOTATIONS)
    try:
        notation = control.read(Typed.sent(request.GET.lists()))
        context = {"spec": notation and draw(notation, control.label)}
    except InputError as error:
        context = {"problem": str(error)}
    return render(request, "methods/controls/preview.html", context)


app_name = "methods"
urlpatterns = [path("preview/", preview, name="preview")]
