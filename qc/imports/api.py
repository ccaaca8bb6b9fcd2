from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from qc.imports.columns import ROLES
from qc.imports.services import import_to_use, upload_lots
from qc.lots.models import LotImport
from samplewise.accounts.roles import EDITORS
from samplewise.api.views import Api, InTeam, Queued
from samplewise.uploads.api import AnyField, TableFile


class NewLotImport(InTeam[Any], TableFile):
    plan = serializers.IntegerField(required=False, help_text="For rows that name none, in place of their part's.")
    unused_columns = serializers.ListField(
        child=serializers.CharField(allow_blank=True),
        required=False,
        help_text="If given, even blank, nothing is imported when any other column would go unused.",
    )

    def get_fields(self) -> dict[str, AnyField]:
        return super().get_fields() | {
            role: serializers.CharField(
                source=f"columns.{role}",
                required=False,
                allow_blank=True,
                help_text=f"The column for: {about.label}. Known unasked as {about.headers.replace('|', ', ')}.",
            )
            for role, about in ROLES.items()
        }


class LotImportSerializer(serializers.ModelSerializer[LotImport]):
    class Meta:
        model = LotImport
        fields = ["id", "job", "lot_count", "item_count", "unused_columns"]


class LotImports(Api):
    parser_classes = [MultiPartParser]

    @extend_schema(request=NewLotImport, responses={202: Queued})
    def post(self, request: Request) -> Response:
        """Import lots to inspect, or past inspections: all of the file, or none."""
        team, given = self.team(EDITORS), self.parsed(NewLotImport)
        given.setdefault("columns", {})
        return Response(Queued(upload_lots(team_id=team.pk, by=self.user, **given)).data, status=202)


class OneLotImport(Api):
    @extend_schema(responses=LotImportSerializer)
    def get(self, request: Request, import_id: int) -> Response:
        """What an import brought in, once its job is done."""
        return Response(LotImportSerializer(import_to_use(self.user, import_id)).data)


urlpatterns = [
    path("lots/imports/", LotImports.as_view()),
    path("lots/imports/<int:import_id>/", OneLotImport.as_view()),
]
