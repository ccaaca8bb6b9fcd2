from typing import Any, get_args

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise.api.views import Api, Queued, lists
from samplewise.uploads.api import AnyField, TableFile
from surveys.imports.layout import ROLES, CarryOver, Layout
from surveys.imports.models import Import
from surveys.imports.services import import_to_use, start_import, upload_results
from surveys.questionnaire.access import survey_to_edit


class ImportLayout(serializers.Serializer[Any]):
    wave_name = serializers.CharField(
        required=False, allow_blank=True, max_length=100, help_text="In place of `wave`, if the file is one wave."
    )
    missing_codes = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="Answers that enter no estimate: a code for all questions, or `COLUMN: CODE` for one.",
    )
    carry_over = serializers.ChoiceField(
        get_args(CarryOver),
        required=False,
        help_text="What the waves share. Unless given: `respondents` if their id is named, and otherwise `none`.",
    )
    opt_in = serializers.BooleanField(required=False, help_text="Whether the respondents chose to take part.")

    def get_fields(self) -> dict[str, AnyField]:
        return super().get_fields() | {
            role: serializers.CharField(required=False, allow_blank=True, help_text=f"The {label.lower()} column.")
            for role, (label, _) in ROLES.items()
        }


class NewImport(ImportLayout, TableFile):
    pass


class ImportSerializer(serializers.ModelSerializer[Import]):
    filename = serializers.CharField(source="upload.filename")
    finished = serializers.BooleanField(source="visible")
    notes = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Import
        fields = ["id", "survey", "filename", "job", "finished", "rows", "notes"]


class Imports(Api):
    parser_classes = [MultiPartParser]

    @lists(ImportSerializer, by_team=False)
    def get(self, request: Request, survey_id: int) -> Response:
        """A survey's imports."""
        imports = survey_to_edit(self.user, survey_id).imports.filter(into=None)
        return self.listed(imports.select_related("upload"), ImportSerializer)

    @extend_schema(request=NewImport, responses={202: Queued})
    def post(self, request: Request, survey_id: int) -> Response:
        """Add a file's waves to a survey: all of them, or none."""
        survey_to_edit(self.user, survey_id)
        given = self.parsed(NewImport)
        file, options = given.pop("file"), given.pop("options")
        batch = upload_results(survey_id=survey_id, by=self.user, file=file, options=options, layout=Layout(**given))
        return Response(Queued(batch).data, status=202)


class OneImport(Api):
    @extend_schema(responses=ImportSerializer)
    def get(self, request: Request, import_id: int) -> Response:
        """One import."""
        return Response(ImportSerializer(import_to_use(self.user, import_id)).data)


class Retry(Api):
    @extend_schema(request=ImportLayout, responses={202: Queued})
    def post(self, request: Request, import_id: int) -> Response:
        """Try an import again after it failed or was cancelled, with whatever you give here changed."""
        layout = Layout(**import_to_use(self.user, import_id).layout | self.parsed(ImportLayout))
        return Response(Queued(start_import(import_id=import_id, by=self.user, layout=layout)).data, status=202)


urlpatterns = [
    path("surveys/<int:survey_id>/imports/", Imports.as_view()),
    path("imports/<int:import_id>/", OneImport.as_view()),
    path("imports/<int:import_id>/retry/", Retry.as_view()),
]
