from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise.accounts.roles import EDITORS
from samplewise.api.views import Api
from surveys.fieldwork.coding import services
from surveys.waves.access import wave_for


class OpenQuestion(serializers.Serializer[Any]):
    question = serializers.CharField()


class NewCodes(OpenQuestion):
    codes = serializers.DictField(
        child=serializers.CharField(allow_blank=True), help_text="A category's label by wording. Blank uncodes."
    )


class WordingSerializer(serializers.Serializer[services.Wording]):
    text = serializers.CharField()
    responses = serializers.IntegerField()
    category = serializers.CharField()


class CodingSerializer(serializers.Serializer[Any]):
    coded = serializers.CharField(allow_null=True, help_text="The question under which results show the categories.")
    wordings = WordingSerializer(many=True)


class Coding(Api):
    @extend_schema(parameters=[OpenQuestion], responses=CodingSerializer)
    def get(self, request: Request, wave_id: int) -> Response:
        """The different answers to an open question, with their categories."""
        return self._shown(wave_id, request.query_params.get("question", ""))

    @extend_schema(request=NewCodes, responses=CodingSerializer)
    def post(self, request: Request, wave_id: int) -> Response:
        """Give wordings a category, in all the survey's waves."""
        wave_for(self.user, wave_id, EDITORS)
        services.code_answers(wave_id=wave_id, by=self.user, **(given := self.parsed(NewCodes)))
        return self._shown(wave_id, given["question"])

    def _shown(self, wave_id: int, question: str) -> Response:
        wave = wave_for(self.user, wave_id, EDITORS)
        entry = services.open_question(wave.survey, question)
        return Response(
            CodingSerializer({"coded": services.frame_of(entry), "wordings": services.wordings(wave, entry)}).data
        )


urlpatterns = [path("waves/<int:wave_id>/coding/", Coding.as_view())]
