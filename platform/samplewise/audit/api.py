from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise.accounts.roles import EDITORS
from samplewise.api.views import Api, lists
from samplewise.audit.models import Entry
from samplewise.audit.trail import entries_of


class EntrySerializer(serializers.ModelSerializer[Entry]):
    by = serializers.CharField(source="by.username", allow_null=True)

    class Meta:
        model = Entry
        fields = ["id", "at", "by", "action", "subject_type", "subject_id", "subject", "reason", "details"]


class Audit(Api):
    @lists(EntrySerializer)
    def get(self, request: Request) -> Response:
        """A team's audit trail."""
        return self.listed(entries_of(self.user, self.team(EDITORS).pk), EntrySerializer)


urlpatterns = [path("audit/", Audit.as_view())]
