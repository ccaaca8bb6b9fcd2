from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise.accounts.roles import EDITORS
from samplewise.api.views import Api, lists
from surveys.fieldwork.quotas import services
from surveys.fieldwork.quotas.models import Quota
from surveys.waves.access import wave_for


class QuotaLimit(serializers.Serializer[Any]):
    limit = serializers.IntegerField(min_value=0, max_value=10**9, help_text="0 screens out all who fit.")


class QuotaSerializer(QuotaLimit):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(max_length=100)
    where = serializers.ListField(
        child=serializers.CharField(), max_length=500, required=False, write_only=True,
        help_text="Such as `sex:1` or `age:18..34`. A response must fit one for each question that is named.",
    )  # fmt: skip
    filled = serializers.IntegerField(read_only=True)
    over = serializers.IntegerField(read_only=True, help_text="How many more count than the limit allows.")
    left_out = serializers.IntegerField(read_only=True, help_text="Responses that fit and do not count.")


def _shown(quota: Quota) -> dict[str, Any]:
    return QuotaSerializer(services.quotas_of(quota.wave).get(pk=quota.pk)).data


class Quotas(Api):
    @lists(QuotaSerializer, by_team=False)
    def get(self, request: Request, wave_id: int) -> Response:
        """A wave's quotas."""
        return self.listed(services.quotas_of(wave_for(self.user, wave_id, EDITORS)), QuotaSerializer)

    @extend_schema(request=QuotaSerializer, responses={201: QuotaSerializer})
    def post(self, request: Request, wave_id: int) -> Response:
        """Add a quota or a screen-out."""
        wave_for(self.user, wave_id, EDITORS)
        quota = services.add_quota(wave_id=wave_id, by=self.user, **self.parsed(QuotaSerializer))
        return Response(_shown(quota), status=201)


class OneQuota(Api):
    @extend_schema(request=QuotaLimit, responses=QuotaSerializer)
    def put(self, request: Request, quota_id: int) -> Response:
        """Change its limit."""
        services.quota_to_edit(self.user, quota_id)
        return Response(_shown(services.change_limit(quota_id=quota_id, by=self.user, **self.parsed(QuotaLimit))))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, quota_id: int) -> Response:
        """Remove it. Responses that it left out stay out."""
        services.remove_quota(quota_id=quota_id, by=self.user)
        return Response(status=204)


urlpatterns = [
    path("waves/<int:wave_id>/quotas/", Quotas.as_view()),
    path("quotas/<int:quota_id>/", OneQuota.as_view()),
]
