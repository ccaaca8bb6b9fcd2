from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise.accounts.roles import EDITORS
from samplewise.api.views import Api, Queued, lists
from surveys.fieldwork.review import services
from surveys.fieldwork.review.models import Decision, Flag
from surveys.interviews.access import response_to_correct
from surveys.waves.access import wave_for


class ReviewFlagSerializer(serializers.ModelSerializer[Flag]):
    interviewer = serializers.CharField(source="interviewer.username", allow_null=True)

    class Meta:
        model = Flag
        fields = ["id", "kind", "response", "twin", "interviewer", "evidence"]


class ReviewDecisionSerializer(serializers.ModelSerializer[Decision]):
    reason = serializers.CharField(max_length=2000, required=False, help_text="Needed to exclude, or to undo that.")
    by = serializers.CharField(source="by.username", read_only=True)

    class Meta:
        model = Decision
        fields = ["id", "verdict", "reason", "by", "at"]


class ReviewFlags(Api):
    @lists(ReviewFlagSerializer, by_team=False)
    def get(self, request: Request, wave_id: int) -> Response:
        """What the latest check flagged."""
        flags = services.flags_of(wave_for(self.user, wave_id, EDITORS))
        return self.listed(flags.select_related("interviewer"), ReviewFlagSerializer)

    @extend_schema(request=None, responses={202: Queued})
    def post(self, request: Request, wave_id: int) -> Response:
        """Check for speeding, straight-lining, near-duplicates and interviewers who stand out."""
        return Response(Queued(services.start_check(wave_id=wave_id, by=self.user)).data, status=202)


class ReviewDecisions(Api):
    @lists(ReviewDecisionSerializer, by_team=False)
    def get(self, request: Request, response_id: int) -> Response:
        """What editors have decided about a response."""
        decisions = response_to_correct(self.user, response_id).decisions.select_related("by")
        return self.listed(decisions, ReviewDecisionSerializer)

    @extend_schema(request=ReviewDecisionSerializer, responses={201: ReviewDecisionSerializer})
    def post(self, request: Request, response_id: int) -> Response:
        """Approve a response, so that it counts, or exclude it."""
        response_to_correct(self.user, response_id)
        decision = services.decide(response_id=response_id, by=self.user, **self.parsed(ReviewDecisionSerializer))
        return Response(ReviewDecisionSerializer(decision).data, status=201)


urlpatterns = [
    path("waves/<int:wave_id>/flags/", ReviewFlags.as_view()),
    path("responses/<int:response_id>/decisions/", ReviewDecisions.as_view()),
]
