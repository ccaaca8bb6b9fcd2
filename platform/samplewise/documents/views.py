from django.http import FileResponse, HttpResponse
from django.shortcuts import render
from django.urls import path

from samplewise.accounts.current import PageRequest
from samplewise.documents.exports import export_to_fetch, file_of


def export(request: PageRequest, export_id: int) -> HttpResponse:
    return render(request, "documents/export.html", {"export": export_to_fetch(request.user, export_id)})


def file(request: PageRequest, export_id: int) -> FileResponse:
    return file_of(request.user, export_id)


app_name = "exports"
urlpatterns = [
    path("<int:export_id>/", export, name="export"),
    path("<int:export_id>/file/", file, name="file"),
]
