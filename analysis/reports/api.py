from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.dashboards.serializers import PERIOD
from analysis.reports.services import DOCUMENTS, KINDS, PICTURES, start_report
from samplewise.api.views import Api, Queued
from surveys.questionnaire.translations import LANGUAGE_HELP


class NewReport(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(KINDS)
    id = serializers.IntegerField(help_text="Of the thing of that kind. For a scorecard, the team's.")
    format = serializers.ChoiceField([*DOCUMENTS, *PICTURES], default="pdf", help_text="SVG and PNG give one chart.")
    chart = serializers.CharField(required=False, max_length=100, help_text="Its name. The first, unless given.")
    period = serializers.CharField(required=False, help_text=f"For a dashboard, pin or scorecard. {PERIOD}")
    supplier = serializers.IntegerField(required=False, help_text="Narrows a scorecard.")
    part = serializers.IntegerField(required=False, help_text="Narrows a scorecard.")
    listed = serializers.ChoiceField(["supplier", "part"], required=False, help_text="What a scorecard of all lists.")
    along = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**63 - 1),
        required=False,
        help_text="Other analyses of the same data set, to go in one report with this one.",
    )
    title = serializers.CharField(required=False, max_length=120, help_text="Of such a report.")
    in_full = serializers.BooleanField(required=False, help_text="For such a PDF with all tables and diagnostics.")
    release = serializers.IntegerField(required=False, help_text="The number of a wave's earlier release.")
    without_dont_know = serializers.BooleanField(required=False, help_text="For a wave.")
    language = serializers.CharField(required=False, allow_blank=True, help_text=f"Of a wave's report. {LANGUAGE_HELP}")


class Reports(Api):
    @extend_schema(request=NewReport, responses={202: Queued})
    def post(self, request: Request) -> Response:
        """Make a report, its tables or one chart as a file. Fetch it from `exports/ID/` when the job is done."""
        return Response(Queued(start_report(by=self.user, **self.parsed(NewReport))).data, status=202)


urlpatterns = [path("reports/", Reports.as_view())]
