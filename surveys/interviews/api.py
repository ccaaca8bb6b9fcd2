from datetime import datetime
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response as Reply

from samplewise.accounts.roles import COLLECTORS
from samplewise.api.views import Api, BuiltOnce, lists
from samplewise.errors import Conflict
from surveys.interviews.access import response_to_correct, response_to_use, responses_in
from surveys.interviews.corrections import correct_response
from surveys.interviews.models import Response, Revision
from surveys.interviews.services import submit_response
from surveys.waves.access import wave_for


class FlagSerializer(serializers.Serializer[Any]):
    question = serializers.CharField()
    path = serializers.CharField(help_text="The question with the ids of its rows, such as `member[2]/age`.")
    rule = serializers.CharField(help_text="Such as `required`, `constraint` or `hidden`.")
    message = serializers.CharField()
    value = serializers.CharField(help_text="What was sent, if it is not among the stored answers.")


class DeviceTimeField(serializers.CharField):
    """Kept as it was given, where a date-time field would convert it to the server's zone."""

    def get_attribute(self, instance: Response) -> str | None:
        return (instance.paradata or {}).get("device_time")

    def run_validation(self, data: Any = serializers.empty) -> Any:
        text = super().run_validation(data)
        try:
            return text and datetime.fromisoformat(text)
        except ValueError:
            raise serializers.ValidationError("Give a time such as 2026-03-31T14:30:00+02:00.") from None


class ResponseSerializer(BuiltOnce[Response], serializers.ModelSerializer[Response]):
    key = serializers.UUIDField(help_text="Yours to choose. The same key and content again stores nothing new.")
    answers = serializers.DictField(help_text="Codes by question name. Absent is not asked, and null unanswered.")
    flags = FlagSerializer(many=True, read_only=True, help_text="The form's rules that the answers break.")
    mode = serializers.CharField(required=False, allow_blank=True, max_length=50, help_text="Such as web or phone.")
    interviewed_on = serializers.DateField(required=False, allow_null=True, help_text="Today, unless given.")
    device_time = DeviceTimeField(
        required=False, allow_null=True, help_text="The sender's time at the end, in ISO 8601."
    )
    timings = serializers.SerializerMethodField(help_text="Of a web interview: seconds by page.")
    choice_orders = serializers.SerializerMethodField(help_text="Of a web interview: shuffled choices as shown.")

    class Meta:
        model = Response
        read_only_fields = ["id", "wave", "revision", "excluded", "received_at"]
        fields = [*read_only_fields, "key", "answers", "flags", "mode", "interviewed_on", "device_time"]
        fields += ["timings", "choice_orders"]
        validators: list[Any] = []

    def get_timings(self, response: Response) -> dict[str, float]:
        return dict((response.paradata or {}).get("timings", {}))

    def get_choice_orders(self, response: Response) -> dict[str, list[str]]:
        return dict((response.paradata or {}).get("choice_orders", {}))


class RevisionSerializer(serializers.ModelSerializer[Revision]):
    flags = FlagSerializer(many=True)
    by = serializers.CharField(source="by.username", allow_null=True)

    class Meta:
        model = Revision
        fields = ["number", "answers", "flags", "reason", "by", "created_at"]


class ResponseCorrectionSerializer(serializers.Serializer[Any]):
    changes = serializers.DictField(help_text="New answers by name or path. Null for a row's path deletes the row.")
    reason = serializers.CharField(max_length=1000)
    revision = serializers.IntegerField(required=False, help_text="The one that you saw: 409 if there is a later.")


def _shown(response: Response) -> dict[str, Any]:
    if not response.latest:
        return ResponseSerializer(Response.objects.with_answers().get(pk=response.pk)).data
    vars(response).update(answers=response.latest.answers, flags=response.latest.flags)
    return ResponseSerializer(response).data


class Responses(Api):
    @lists(ResponseSerializer, by_team=False)
    def get(self, request: Request, wave_id: int) -> Reply:
        """A wave's finished responses. A collector gets their own."""
        return self.listed(responses_in(self.user, wave_id).with_answers(), ResponseSerializer)

    @extend_schema(request=ResponseSerializer, responses={201: ResponseSerializer, 200: ResponseSerializer})
    def post(self, request: Request, wave_id: int) -> Reply:
        """Store a finished interview. A resend answers 200."""
        try:
            sent = self.parsed(ResponseSerializer)
        except Exception:
            wave_for(self.user, wave_id, COLLECTORS)  # A stranger is told that first, whatever they send.
            raise
        response, new = submit_response(wave_id=wave_id, by=self.user, **sent)
        return Reply(_shown(response), status=201 if new else 200)


class OneResponse(Api):
    @extend_schema(responses=ResponseSerializer)
    def get(self, request: Request, response_id: int) -> Reply:
        """One finished response."""
        if not (response := response_to_use(self.user, response_id)).complete:
            raise Conflict("That interview is not finished yet.")
        return Reply(_shown(response))


class Revisions(Api):
    @lists(RevisionSerializer, by_team=False)
    def get(self, request: Request, response_id: int) -> Reply:
        """A response's history."""
        return self.listed(response_to_use(self.user, response_id).revisions.select_related("by"), RevisionSerializer)

    @extend_schema(request=ResponseCorrectionSerializer, responses=ResponseSerializer)
    def post(self, request: Request, response_id: int) -> Reply:
        """Correct a response. It keeps its id and its earlier revisions."""
        response = response_to_correct(self.user, response_id)
        correct_response(response_id=response_id, by=self.user, **self.parsed(ResponseCorrectionSerializer))
        return Reply(_shown(response))


urlpatterns = [
    path("responses/<int:response_id>/revisions/", Revisions.as_view()),
    path("waves/<int:wave_id>/responses/", Responses.as_view()),
    path("responses/<int:response_id>/", OneResponse.as_view()),
]
