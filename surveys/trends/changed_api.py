"""What changed, across all questions."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise.api.views import Api
from samplewise.errors import Conflict
from surveys.trends.api import TrendChange, named_row
from surveys.trends.movements import Movement, what_changed
from surveys.trends.services import read_survey


class ChangedQuery(serializers.Serializer[Any]):
    wave_from = serializers.CharField(required=False, help_text="Unless given, the finished wave before the other.")
    wave_to = serializers.CharField(required=False, help_text="Unless given, the last finished wave.")


class QuestionMovement(TrendChange):
    question = serializers.CharField()
    sentence = serializers.CharField()
    p_adjusted = serializers.FloatField(help_text="The question's, corrected for all the tests.")


class ChangedReply(serializers.Serializer[Any]):
    wave_from = serializers.CharField()
    wave_to = serializers.CharField()
    summary = serializers.CharField()
    tests = serializers.IntegerField()
    movements = QuestionMovement(many=True, help_text="The real ones, the clearest first.")
    steady = QuestionMovement(many=True)
    broken = serializers.ListField(
        child=serializers.CharField(), help_text="Questions whose wording, choices or mode changed."
    )
    untested = serializers.ListField(child=serializers.CharField())
    seasons_differ = serializers.BooleanField()
    year_before = serializers.CharField(allow_null=True, help_text="If they do, the wave to compare with instead.")
    notes = serializers.ListField(child=serializers.CharField())


class Changed(Api):
    @extend_schema(parameters=[ChangedQuery], responses=ChangedReply)
    def get(self, request: Request, survey_id: int) -> Response:
        """The real movements across all questions between two finished waves."""
        reading = read_survey(self.user, survey_id)
        if not (changes := what_changed(reading, **self.parsed(ChangedQuery, request.query_params))):
            raise Conflict(f"{reading.survey.name} does not have two finished waves yet.")
        return Response(
            {
                "wave_from": changes.before.name,
                "wave_to": changes.after.name,
                "summary": changes.summary,
                "tests": changes.tests,
                "movements": list(map(_movement, changes.real)),
                "steady": list(map(_movement, changes.steady)),
                "broken": [name for name, _, _ in changes.broken],
                "untested": [name for name, _ in changes.untested],
                "seasons_differ": changes.seasons_differ,
                "year_before": changes.year_before and changes.year_before.name,
                "notes": changes.notes,
            }
        )


def _movement(each: Movement) -> dict[str, Any]:
    told = {"question": each.name, "sentence": each.sentence, "p_adjusted": each.p_adjusted}
    return named_row(each.change, each.trend) | told


urlpatterns = [path("surveys/<int:survey_id>/changed/", Changed.as_view())]
