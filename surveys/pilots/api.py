from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response as Reply

from samplewise.api.views import Api
from surveys.interviews.api import FlagSerializer
from surveys.pilots.access import survey_to_pilot
from surveys.pilots.report import pilot_report
from surveys.pilots.services import clear_pilots, submit_pilot


class PilotSerializer(serializers.Serializer[Any]):
    key = serializers.UUIDField()
    answers = serializers.DictField()
    timings = serializers.DictField(
        child=serializers.FloatField(min_value=0, max_value=1e6), default=dict, help_text="Seconds by page."
    )
    flags = FlagSerializer(many=True, read_only=True)


class PilotQuestionSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    wording = serializers.CharField(source="label")
    asked = serializers.IntegerField()
    seconds = serializers.FloatField(allow_null=True, help_text="The median. A page's questions share its time.")
    refused = serializers.IntegerField(help_text="Answers that are marked as a refusal.")
    dont_know = serializers.IntegerField()
    blank = serializers.IntegerField()
    rejected = serializers.IntegerField(help_text="How often the form sent an answer back.")
    break_offs = serializers.IntegerField()


class PilotReportSerializer(serializers.Serializer[Any]):
    version = serializers.CharField()
    started = serializers.IntegerField()
    finished = serializers.IntegerField()
    seconds = serializers.FloatField(allow_null=True, help_text="The median length of those that were finished.")
    questions = PilotQuestionSerializer(many=True)


class Pilots(Api):
    @extend_schema(responses=PilotReportSerializer)
    def get(self, request: Request, survey_id: int) -> Reply:
        """The pilot report of the survey's latest questionnaire."""
        return Reply(PilotReportSerializer(pilot_report(survey_id=survey_id, by=self.user)).data)

    @extend_schema(request=PilotSerializer, responses={201: PilotSerializer})
    def post(self, request: Request, survey_id: int) -> Reply:
        """Store a finished pilot interview of the latest questionnaire, which may be the draft."""
        survey_to_pilot(self.user, survey_id)
        pilot, flags = submit_pilot(survey_id=survey_id, by=self.user, **self.parsed(PilotSerializer))
        shown = {"key": pilot.key, "answers": pilot.answers, "timings": pilot.timings, "flags": flags}
        return Reply(PilotSerializer(shown).data, status=201)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, survey_id: int) -> Reply:
        """Delete all of the survey's pilot interviews."""
        clear_pilots(survey_id=survey_id, by=self.user)
        return Reply(status=204)


urlpatterns = [path("surveys/<int:survey_id>/pilots/", Pilots.as_view())]
