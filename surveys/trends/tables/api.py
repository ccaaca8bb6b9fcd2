from typing import Any

from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise.accounts.roles import READERS
from samplewise.api.views import Api
from surveys.questionnaire.translations import LANGUAGE_HELP
from surveys.trends.api import TrendEstimate, named_row
from surveys.trends.services import Reading, read_survey
from surveys.trends.tables.banners import Table, notes_of, release_of, tabled_questions, tables_of
from surveys.trends.tables.workbook import tables_file
from surveys.waves.access import wave_for
from surveys.waves.models import Wave


class TablesQuery(serializers.Serializer[Any]):
    by = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="The banner's questions. Without any, the toplines."
    )
    without_dont_know = serializers.BooleanField(required=False)
    release = serializers.IntegerField(
        required=False, min_value=1, max_value=10**6, help_text="An earlier one's number."
    )
    language = serializers.CharField(required=False, allow_blank=True, help_text=LANGUAGE_HELP)


class BannerEstimate(TrendEstimate):
    difference = serializers.FloatField(required=False, allow_null=True, help_text="From the other groups together.")
    p_adjusted = serializers.FloatField(required=False, allow_null=True, help_text="Of that, by Holm's method.")


class BannerSplit(serializers.Serializer[Any]):
    by = serializers.CharField()
    labels = serializers.DictField(child=serializers.CharField(), help_text="The groups' wording, by code.")
    test = serializers.DictField(allow_null=True, help_text="Rao-Scott, as from `survey_crosstab`.")
    estimates = BannerEstimate(many=True)


class QuestionTable(serializers.Serializer[Any]):
    question = serializers.CharField()
    wording = serializers.CharField()
    labels = serializers.DictField(child=serializers.CharField(), help_text="The answers' wording, by code.")
    asked = serializers.IntegerField()
    estimates = TrendEstimate(many=True)
    splits = BannerSplit(many=True)


class TablesReply(serializers.Serializer[Any]):
    standing = serializers.CharField(help_text="Such as `Provisional`, `Released` or `Revision 1`.")
    tables = QuestionTable(many=True)
    notes = serializers.ListField(child=serializers.CharField())


class _WaveTables(Api):
    def opened(self, wave_id: int) -> tuple[Wave, Reading, dict[str, Any]]:
        wave = wave_for(self.user, wave_id, READERS)
        options = self.parsed(TablesQuery, self.request.query_params)
        reading = read_survey(self.user, wave.survey_id).as_asked_in(wave, options.pop("language", ""))
        return wave, reading, options | {"release": release_of(wave, options.get("release"))}


class Tables(_WaveTables):
    @extend_schema(parameters=[TablesQuery], responses=TablesReply)
    def get(self, request: Request, wave_id: int) -> Response:
        """A wave's toplines and banner tables."""
        wave, reading, options = self.opened(wave_id)
        tables = tables_of(reading, wave, tabled_questions(reading), **options)
        standing = str(options["release"] or wave.standing)
        return Response({"standing": standing, "tables": list(map(_table, tables)), "notes": notes_of(tables)})


class Workbook(_WaveTables):
    @extend_schema(operation_id="waves_workbook", parameters=[TablesQuery], responses=OpenApiTypes.BINARY)
    def get(self, request: Request, wave_id: int) -> FileResponse:
        """The same tables as an Excel workbook."""
        wave, reading, options = self.opened(wave_id)
        return tables_file(wave, reading, **options)


def _table(table: Table) -> dict[str, Any]:
    total, *splits = (
        {
            "by": block.by and block.by.name,
            "labels": {column["group"]: column["label"] for column in block.columns},
            "test": block.test,
            "estimates": [named_row(row, trend) for trend in block.trends for row in trend.estimates],
        }
        for block in table.blocks
    )
    return {
        "question": table.name,
        "wording": table.entry.label,
        "labels": {line["level"]: line["label"] for line in table.lines if line["level"] is not None},
        "asked": table.asked,
        "estimates": total["estimates"],
        "splits": splits,
    }


urlpatterns = [
    path("waves/<int:wave_id>/tables/", Tables.as_view()),
    path("waves/<int:wave_id>/tables.xlsx", Workbook.as_view()),
]
