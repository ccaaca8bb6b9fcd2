from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise.accounts.roles import EDITORS
from samplewise.api.views import Api, Queued
from samplewise.erasure.left import Why
from surveys.fieldwork.erasing.people import find_people
from surveys.fieldwork.erasing.services import (
    empty_file,
    erase_case,
    erase_frame_row,
    erase_response,
    erasure_to_follow,
    still_left,
)
from surveys.waves.access import wave_for


class EraseCase(Api):
    @extend_schema(request=None, responses={202: Queued})
    def post(self, request: Request, case_id: int) -> Response:
        """Erase a case's respondent from all the survey's waves. Backups are not covered."""
        return Response(Queued(erase_case(case_id=case_id, by=self.user)).data, status=202)


class EraseResponse(Api):
    @extend_schema(request=None, responses={202: Queued})
    def post(self, request: Request, response_id: int) -> Response:
        """Erase a response, and all else of its respondent. Backups are not covered."""
        return Response(Queued(erase_response(response_id=response_id, by=self.user)).data, status=202)


class PersonSearch(serializers.Serializer[Any]):
    text = serializers.CharField(max_length=500, help_text="A whole cell, such as an id or an e-mail address.")


class FrameRow(serializers.Serializer[Any]):
    frame = serializers.IntegerField(source="frame_id", min_value=1, max_value=2**62)
    row = serializers.IntegerField(min_value=0, max_value=2**31)
    reading = serializers.CharField(max_length=100, help_text="As the search gave it. It lapses when rows move.")


class FoundRow(FrameRow):
    frame = serializers.IntegerField(source="frame.pk")
    reading = serializers.CharField(source="frame.reading")
    cells = serializers.DictField(child=serializers.CharField())


class FoundRows(serializers.Serializer[Any]):
    matches = FoundRow(many=True)


class FindPeople(Api):
    @extend_schema(request=PersonSearch, responses=FoundRows)
    def post(self, request: Request, wave_id: int) -> Response:
        """Find someone on the survey's frames."""
        wave_for(self.user, wave_id, EDITORS)
        matches = find_people(wave_id=wave_id, by=self.user, **self.parsed(PersonSearch))
        return Response(FoundRows({"matches": matches}).data)


class EraseFrameRow(Api):
    @extend_schema(request=FrameRow, responses={202: Queued})
    def post(self, request: Request, wave_id: int) -> Response:
        """Erase someone who was found on a frame, whether or not they were sampled. Backups are not covered."""
        wave_for(self.user, wave_id, EDITORS)
        return Response(Queued(erase_frame_row(wave_id=wave_id, by=self.user, **self.parsed(FrameRow))).data, 202)


class LeftFile(serializers.Serializer[Any]):
    number = serializers.IntegerField(min_value=0, help_text="Of a line whose `why` is `unreadable`.")


class LeftLine(serializers.Serializer[Any]):
    number = serializers.IntegerField()
    why = serializers.CharField(help_text=f"One of {', '.join(f'`{why}`' for why in Why)}.")
    what = serializers.CharField()
    where = serializers.CharField()
    page = serializers.CharField(help_text="The path of the page that shows it.")


class ErasureResult(serializers.Serializer[Any]):
    done = serializers.BooleanField()
    knew_name = serializers.BooleanField(help_text="Whether it had a name, or the like, to search others' words for.")
    left = LeftLine(many=True)


class OneErasure(Api):
    @extend_schema(responses=ErasureResult)
    def get(self, request: Request, erasure_id: int) -> Response:
        """What may be about the person and was left, because it could be someone else's or is in the audit trail."""
        made = erasure_to_follow(self.user, erasure_id)
        result = {"done": bool(made.job and made.job.done), "knew_name": made.knew_name, "left": still_left(made)}
        return Response(ErasureResult(result).data)

    @extend_schema(request=LeftFile, responses=ErasureResult)
    def post(self, request: Request, erasure_id: int) -> Response:
        """Empty a file that it could not read."""
        erasure_to_follow(self.user, erasure_id)
        empty_file(erasure_id=erasure_id, by=self.user, **self.parsed(LeftFile))
        return self.get(request, erasure_id)


urlpatterns = [
    path("erasures/<int:erasure_id>/", OneErasure.as_view()),
    path("waves/<int:wave_id>/people/search/", FindPeople.as_view()),
    path("waves/<int:wave_id>/people/erase/", EraseFrameRow.as_view()),
    path("cases/<int:case_id>/erase/", EraseCase.as_view()),
    path("responses/<int:response_id>/erase/", EraseResponse.as_view()),
]
