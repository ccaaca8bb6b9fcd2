from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from qc.trends.alerts.services import alerts_of, mark_seen
from qc.trends.models import Alert
from samplewise.accounts.roles import READERS
from samplewise.api.views import Api, lists


class AlertSerializer(serializers.ModelSerializer[Alert]):
    class Meta:
        model = Alert
        fields = ["id", "kind", "text", "page", "at", "closed_at"]


class Alerts(Api):
    @extend_schema(parameters=[OpenApiParameter("closed", bool, description="List closed alerts, not open ones.")])
    @lists(AlertSerializer)
    def get(self, request: Request) -> Response:
        """Drifting suppliers, control chart signals and, for editors, rejected lots."""
        closed = request.query_params.get("closed") in serializers.BooleanField.TRUE_VALUES
        return self.listed(alerts_of(self.user, self.team(READERS).pk, closed=closed), AlertSerializer)


class Seen(Api):
    @extend_schema(request=None, responses=AlertSerializer)
    def post(self, request: Request, alert_id: int) -> Response:
        """Mark an alert as seen, which closes it for the whole team."""
        return Response(AlertSerializer(mark_seen(alert_id=alert_id, by=self.user)).data)


urlpatterns = [
    path("alerts/", Alerts.as_view()),
    path("alerts/<int:alert_id>/seen/", Seen.as_view()),
]
