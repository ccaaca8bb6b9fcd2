from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from qc.exports.services import FORMATS, export_inspection
from samplewise.accounts.roles import EDITORS
from samplewise.api.views import Api, InTeam, Queued


class NewInspectionExport(InTeam[Any]):
    format = serializers.ChoiceField(list(FORMATS), help_text="`csv` is a ZIP of CSV files and the photos.")


class InspectionExports(Api):
    @extend_schema(request=NewInspectionExport, responses={202: Queued})
    def post(self, request: Request) -> Response:
        """Export all of a team's inspection records. Fetch the file from `exports/ID/`."""
        export = export_inspection(team_id=self.team(EDITORS).pk, by=self.user, **self.parsed(NewInspectionExport))
        return Response(Queued(export).data, status=202)


urlpatterns = [path("lots/exports/", InspectionExports.as_view())]
