from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response as Reply

from samplewise.accounts.roles import COLLECTORS
from samplewise.api.views import Api, lists
from samplewise.errors import Conflict
from surveys.interviews.access import response_to_use, responses_in
from surveys.interviews.models import Response
from surveys.interviews.services import submit_response
from surveys.waves.access import wave_for


class FlagSerializer(serializers.Serializer[Any]):
    question = serializers.CharField()
    path = serializers.CharField(help_text="The question with the ids of its rows, such as `member[2]/age`.")
    rule = serializers.CharField(help_text="Such as `required`, `constraint` or `hidden`.")
    message = serializers.CharField()
    value = serializers.CharField(help_text="What was sent, if it is not among the stored answers.")


class ResponseSerializer(serializers.ModelSerializer[Response]):
    key = serializers.UUIDField(help_text="Yours to choose. The same key and content again stores nothing new.")
    answers = serializers.DictField(help_text="Codes by question name. Absent is not asked, and null unanswered.")
    flags = FlagSerializer(many=True, read_only=True, help_text="The form's rules that the answers break.")
    mode = serializers.CharField(required=False, allow_blank=True, max_length=50, help_text="Such as web or phone.")
    interviewed_on = serializers.DateField(required=False, allow_null=True, help_text="Today, unless given.")

    class Meta:
        model = Response
        read_only_fields = ["id", "wave", "revision", "excluded", "received_at"]
        fields = [*read_only_fields, "key", "answers", "flags", "mode", "interviewed_on"]
        validators: list[Any] = []


def _shown(response: Response) -> dict[str, Any]:
    return ResponseSerializer(Response.objects.with_answers().get(pk=response.pk)).data


class Responses(Api):
    @lists(ResponseSerializer, by_team=False)
    def get(self, request: Request, wave_id: int) -> Reply:
        """A wave's finished responses. A collector gets their own."""
        return self.listed(responses_in(self.user, wave_id).with_answers(), ResponseSerializer)

    @extend_schema(request=ResponseSerializer, responses={201: ResponseSerializer, 200: ResponseSerializer})
    def post(self, request: Request, wave_id: int) -> Reply:
        """Store a finished interview. A resend answers 200."""
        wave_for(self.user, wave_id, COLLECTORS)
        response, new = submit_response(wave_id=wave_id, by=self.user, **self.parsed(ResponseSerializer))
        return Reply(_shown(response), status=201 if new else 200)


class OneResponse(Api):
    @extend_schema(responses=ResponseSerializer)
    def get(self, request: Request, response_id: int) -> Reply:
        """One finished response."""
        if not (response := response_to_use(self.user, response_id)).complete:
            raise Conflict("That interview is not finished yet.")
        return Reply(_shown(response))


urlpatterns = [
    path("waves/<int:wave_id>/responses/", Responses.as_view()),
    path("responses/<int:response_id>/", OneResponse.as_view()),
]
