import json
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from samplestats import InputError
from samplestats.distributions.catalog import NOTATIONS
from samplestats.distributions.notation import parse
from samplestats.distributions.preview import preview as draw
from samplewise.methods.controls.base import Typed
from samplewise.methods.controls.distribution import Distribution


def preview(request: HttpRequest) -> HttpResponse:
    """The picture of a distribution that is being filled in, and its parameters for when a range decides them."""
    control = Distribution("This", NOTATIONS)
    try:
        notation = control.read(Typed.sent(request.GET.lists()))
        context: dict[str, Any] = {}
        if notation:
            numbers = {name: f"{value:.8g}" for name, value in parse(notation, control.label).values().items()}
            context = {"spec": draw(notation, control.label), "numbers": json.dumps(numbers)}
    except InputError as error:
        context = {"problem": str(error)}
    return render(request, "methods/controls/preview.html", context)


app_name = "methods"
urlpatterns = [path("preview/", preview, name="preview")]
