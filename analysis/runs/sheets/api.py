import math
from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.runs.sheets.files import sheet_download, take_file
from analysis.runs.sheets.services import Entry, analyse_sheet, record_all_or_none
from analysis.runs.sheets.sheet import Sheet, sheet_for
from samplestats.core.plain import records
from samplewise.api.views import Api, Queued
from samplewise.uploads.api import TableFile


def _finite(value: float) -> None:
    if not math.isfinite(value):
        raise serializers.ValidationError("Give a finite number, or null for a blank.")


class OutcomeEntry(serializers.Serializer[Any]):
    unit = serializers.IntegerField()
    value = serializers.FloatField(allow_null=True, validators=[_finite], help_text="Null empties it.")
    was = serializers.FloatField(allow_null=True, default=None, help_text="The outcome that it replaces, if any.")


class OutcomeEntries(serializers.Serializer[Any]):
    outcomes = OutcomeEntry(many=True)


class FilledSheet(TableFile):
    replace = serializers.BooleanField(default=False, help_text="Replace stored outcomes that differ.")


class RunSheetSerializer(serializers.Serializer[Any]):
    formula = serializers.CharField()
    units = serializers.ListField(child=serializers.DictField(), help_text="The plan's rows, each with `response`.")


def _reply(sheet: Sheet) -> Response:
    return Response({"formula": sheet.formula, "units": records(sheet.filled())})


class RunSheet(Api):
    @extend_schema(responses=RunSheetSerializer)
    def get(self, request: Request, analysis_id: int) -> Response:
        """An experiment plan's run sheet, with the outcomes so far."""
        return _reply(sheet_for(self.user, analysis_id))

    @extend_schema(request=OutcomeEntries, responses=RunSheetSerializer)
    def post(self, request: Request, analysis_id: int) -> Response:
        """Record outcomes. If a unit holds something other than `was`, nothing is stored and the answer is 409."""
        sheet = sheet_for(self.user, analysis_id)
        entries = [Entry(**each) for each in self.parsed(OutcomeEntries)["outcomes"]]
        record_all_or_none(sheet=sheet, by=self.user, entries=entries, advice="To replace one, give it as `was`.")
        return _reply(sheet)


class RunSheetUpload(Api):
    parser_classes = [MultiPartParser]

    @extend_schema(request=FilledSheet, responses=RunSheetSerializer)
    def post(self, request: Request, analysis_id: int) -> Response:
        """Take the outcomes of a filled-in sheet."""
        sheet = sheet_for(self.user, analysis_id)
        take_file(sheet=sheet, by=self.user, **self.parsed(FilledSheet))
        return _reply(sheet)


class RunSheetDownload(Api):
    @extend_schema(operation_id="download_run_sheet", responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, analysis_id: int, kind: str) -> FileResponse:
        """The sheet as `xlsx` or `pdf`."""
        return sheet_download(sheet_for(self.user, analysis_id), kind)


class RunSheetAnalysis(Api):
    @extend_schema(request=None, responses={202: Queued})
    def post(self, request: Request, analysis_id: int) -> Response:
        """Analyse the outcomes with the plan's formula, by `anova`."""
        run = analyse_sheet(sheet=sheet_for(self.user, analysis_id), by=self.user)
        return Response(Queued(run).data, status=202)
