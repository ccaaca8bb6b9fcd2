from typing import Any, get_args

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise.accounts.roles import EDITORS
from samplewise.api.views import Api, Queued, lists
from samplewise.uploads.api import TableFile
from surveys.imports.api import ImportSerializer
from surveys.wave_imports.report import ChoicesAs, Settings
from surveys.wave_imports.services import import_responses, imports_into, wave_import_to_use
from surveys.waves.access import wave_for


class NewWaveImport(TableFile):
    mode = serializers.CharField(required=False, max_length=50, help_text="For rows that give none, such as paper.")
    choices_as = serializers.ChoiceField(
        get_args(ChoicesAs), required=False, help_text="Needed only where one choice's code is another's label."
    )
    skip_unknown = serializers.BooleanField(default=False, help_text="Leave out columns that are not questions.")
    strict = serializers.BooleanField(default=False, help_text="Import nothing if a row breaks a rule of the form.")


class ReportLine(serializers.Serializer[Any]):
    place = serializers.CharField(help_text="Such as `line 14`.")
    column = serializers.CharField()
    message = serializers.CharField()


class WaveImportSerializer(ImportSerializer):
    wave = serializers.IntegerField(source="into_id")
    error_count = serializers.IntegerField(source="report.error_count", default=0)
    error_lines = ReportLine(source="report.errors", many=True, default=list, help_text="What stopped the import.")
    flag_count = serializers.IntegerField(source="report.flag_count", default=0)
    flag_lines = ReportLine(source="report.flags", many=True, default=list, help_text="The rules that rows break.")

    class Meta(ImportSerializer.Meta):
        fields = [*ImportSerializer.Meta.fields, "wave", "error_count", "error_lines", "flag_count", "flag_lines"]


class WaveImports(Api):
    parser_classes = [MultiPartParser]

    @lists(WaveImportSerializer, by_team=False)
    def get(self, request: Request, wave_id: int) -> Response:
        """The files that were imported into a wave."""
        return self.listed(imports_into(self.user, wave_id), WaveImportSerializer)

    @extend_schema(request=NewWaveImport, responses={202: Queued})
    def post(self, request: Request, wave_id: int) -> Response:
        """Add a file's responses to an open wave, checked by its questionnaire: all of them, or none."""
        wave_for(self.user, wave_id, EDITORS)
        given = self.parsed(NewWaveImport)
        file, options = given.pop("file"), given.pop("options")
        batch = import_responses(wave_id=wave_id, by=self.user, file=file, options=options, settings=Settings(**given))
        return Response(Queued(batch).data, status=202)


class OneWaveImport(Api):
    @extend_schema(responses=WaveImportSerializer)
    def get(self, request: Request, import_id: int) -> Response:
        """An import into a wave, with the first 1,000 errors and flags by row."""
        return Response(WaveImportSerializer(wave_import_to_use(self.user, import_id)).data)


urlpatterns = [
    path("waves/<int:wave_id>/imports/", WaveImports.as_view()),
    path("wave-imports/<int:import_id>/", OneWaveImport.as_view()),
]
