from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise.api.views import Api, Queued
from surveys.fieldwork.erasing.services import erase_case, erase_response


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


urlpatterns = [
    path("cases/<int:case_id>/erase/", EraseCase.as_view()),
    path("responses/<int:response_id>/erase/", EraseResponse.as_view()),
]
