from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise.accounts.roles import EDITORS
from samplewise.api.views import Api
from surveys.fieldwork.progress.services import Standing, set_target, standing
from surveys.waves.access import wave_for


class TargetSerializer(serializers.Serializer[Any]):
    completes = serializers.IntegerField(min_value=1, max_value=10**9)
    due_on = serializers.DateField(required=False, allow_null=True)


class TallySerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    completes = serializers.IntegerField()
    cases = serializers.IntegerField(allow_null=True)
    target = serializers.IntegerField(allow_null=True, help_text="The wave's, shared out as the cases are.")


class FieldDaySerializer(serializers.Serializer[Any]):
    day = serializers.DateField()
    completes = serializers.IntegerField()
    total = serializers.IntegerField()
    target = serializers.IntegerField(allow_null=True, help_text="The total at an even pace.")


class FieldworkSerializer(serializers.Serializer[Standing]):
    finding = serializers.CharField()
    completes = serializers.IntegerField()
    target = serializers.IntegerField(allow_null=True)
    due_on = serializers.DateField(allow_null=True)
    cases = serializers.IntegerField()
    outside_sample = serializers.IntegerField(help_text="Completes that belong to no sampled case.")
    days = FieldDaySerializer(many=True)
    strata = TallySerializer(many=True)
    modes = TallySerializer(many=True)
    interviewers = TallySerializer(many=True)


class Fieldwork(Api):
    @extend_schema(responses=FieldworkSerializer)
    def get(self, request: Request, wave_id: int) -> Response:
        """Completes against the target, by day, stratum, mode and interviewer."""
        return Response(FieldworkSerializer(standing(wave_for(self.user, wave_id, EDITORS))).data)


class CompletesTarget(Api):
    @extend_schema(request=TargetSerializer, responses=TargetSerializer)
    def put(self, request: Request, wave_id: int) -> Response:
        """Say how many completes are wanted, and by when."""
        wave_for(self.user, wave_id, EDITORS)
        return Response(
            TargetSerializer(set_target(wave_id=wave_id, by=self.user, **self.parsed(TargetSerializer))).data
        )


urlpatterns = [
    path("waves/<int:wave_id>/fieldwork/", Fieldwork.as_view()),
    path("waves/<int:wave_id>/fieldwork/target/", CompletesTarget.as_view()),
]
