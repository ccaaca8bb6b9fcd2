from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise.accounts.roles import EDITORS
from samplewise.api.views import Api, Queued, lists
from samplewise.uploads.api import AnyField, TableFile
from surveys.fieldwork.samples.models import Frame, Sample
from surveys.fieldwork.samples.panels import attrition, carry_over
from surveys.fieldwork.samples.plan import MOST_CASES, MOST_SEED, ROLES, Plan
from surveys.fieldwork.samples.services import start_drawing, upload_frame
from surveys.waves.access import wave_for


class FrameSerializer(serializers.ModelSerializer[Frame]):
    name = serializers.CharField(source="upload.filename")
    rows = serializers.IntegerField(source="upload.rows")
    job = serializers.IntegerField(source="job_id")

    class Meta:
        model = Frame
        fields = ["id", "name", "rows", "job"]


class SampleSerializer(serializers.ModelSerializer[Sample]):
    plan = serializers.DictField(help_text="What was asked for, with the seed. Empty for a panel carried over.")

    class Meta:
        model = Sample
        fields = ["id", "size", "frame", "earlier", "plan", "job", "created_at"]


class NewSample(serializers.Serializer[Any]):
    frame = serializers.IntegerField(min_value=1, max_value=2**62)
    n = serializers.IntegerField(min_value=1, max_value=MOST_CASES, required=False, help_text="Give this or `sizes`.")
    sizes = serializers.DictField(child=serializers.IntegerField(), required=False, help_text="Cases by stratum.")
    per_cluster = serializers.IntegerField(min_value=1, max_value=MOST_CASES, required=False)
    seed = serializers.IntegerField(min_value=0, max_value=MOST_SEED, required=False, help_text="Drawn, unless given.")

    def get_fields(self) -> dict[str, AnyField]:
        columns = {role: serializers.CharField(required=role == "id", help_text="A column's name.") for role in ROLES}
        return super().get_fields() | columns


class CarryOver(serializers.Serializer[Any]):
    earlier = serializers.IntegerField(source="earlier_id", min_value=1, max_value=2**62, help_text="A wave's id.")
    everyone = serializers.BooleanField(default=False, help_text="Also its cases that did not respond.")
    preload = serializers.ListField(child=serializers.CharField(), default=list, help_text="Questions to fill in.")


class AttritionSerializer(serializers.Serializer[Any]):
    wave = serializers.CharField()
    responded = serializers.IntegerField()
    stayed = serializers.IntegerField(help_text="Responded in the wave before too.")
    lost = serializers.IntegerField()
    retention = serializers.FloatField(allow_null=True)
    returned = serializers.IntegerField()
    joined = serializers.IntegerField()


class PanelSerializer(serializers.Serializer[Any]):
    waves = AttritionSerializer(many=True)


class Frames(Api):
    parser_classes = [MultiPartParser]

    @lists(FrameSerializer, by_team=False)
    def get(self, request: Request, wave_id: int) -> Response:
        """The frames that a wave can draw from, which are its survey's."""
        return self.listed(
            wave_for(self.user, wave_id, EDITORS).survey.frames.select_related("upload"), FrameSerializer
        )

    @extend_schema(request=TableFile, responses={202: Queued})
    def post(self, request: Request, wave_id: int) -> Response:
        """Upload a frame."""
        wave_for(self.user, wave_id, EDITORS)
        return Response(Queued(upload_frame(wave_id=wave_id, by=self.user, **self.parsed(TableFile))).data, status=202)


class Samples(Api):
    @lists(SampleSerializer, by_team=False)
    def get(self, request: Request, wave_id: int) -> Response:
        """A wave's samples."""
        return self.listed(wave_for(self.user, wave_id, EDITORS).samples.all(), SampleSerializer)

    @extend_schema(request=NewSample, responses={202: Queued})
    def post(self, request: Request, wave_id: int) -> Response:
        """Draw a sample, or top one up. The same plan and seed again draws nothing new."""
        wave_for(self.user, wave_id, EDITORS)
        given = self.parsed(NewSample)
        sample = start_drawing(wave_id=wave_id, by=self.user, frame_id=given.pop("frame"), plan=Plan(**given))
        return Response(Queued(sample).data, status=202)


class Panel(Api):
    @extend_schema(responses=PanelSerializer)
    def get(self, request: Request, wave_id: int) -> Response:
        """Attrition through the waves of this one's panel."""
        return Response(PanelSerializer({"waves": attrition(wave_for(self.user, wave_id, EDITORS))}).data)

    @extend_schema(request=CarryOver, responses={201: SampleSerializer})
    def post(self, request: Request, wave_id: int) -> Response:
        """Carry an earlier wave's respondents over to this one."""
        wave_for(self.user, wave_id, EDITORS)
        sample = carry_over(wave_id=wave_id, by=self.user, **self.parsed(CarryOver))
        return Response(SampleSerializer(sample).data, status=201)


urlpatterns = [
    path("waves/<int:wave_id>/frames/", Frames.as_view()),
    path("waves/<int:wave_id>/samples/", Samples.as_view()),
    path("waves/<int:wave_id>/panel/", Panel.as_view()),
]
