from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise.api.views import Api, Queued
from surveys.exports.contacts import candidates, mark_contacts
from surveys.exports.formats import FORMATS
from surveys.exports.services import export_responses
from surveys.questionnaire.access import survey_to_edit
from surveys.questionnaire.translations import LANGUAGE_HELP


class ResponsesExport(serializers.Serializer[Any]):
    format = serializers.ChoiceField(list(FORMATS), required=False, help_text="`csv` unless given.")
    waves = serializers.ListField(child=serializers.IntegerField(), required=False, help_text="Ids. All unless given.")
    labels = serializers.BooleanField(required=False, help_text="Write choices in words, in place of their codes.")
    contacts = serializers.BooleanField(required=False, help_text="Include contact details.")
    language = serializers.CharField(required=False, allow_blank=True, help_text=LANGUAGE_HELP)


class SurveyExports(Api):
    @extend_schema(request=ResponsesExport, responses={202: Queued})
    def post(self, request: Request, survey_id: int) -> Response:
        """Export the responses that count, with a codebook. Fetch the file at `exports/ID/` when the job is done."""
        survey_to_edit(self.user, survey_id)
        export = export_responses(survey_id=survey_id, by=self.user, **self.parsed(ResponsesExport))
        return Response(Queued(export).data, status=202)


class ContactQuestionNames(serializers.Serializer[Any]):
    questions = serializers.ListField(child=serializers.CharField(), help_text="By name.")


class ContactQuestions(Api):
    @extend_schema(responses=ContactQuestionNames)
    def get(self, request: Request, survey_id: int) -> Response:
        """The questions that hold contact details, which exports leave out unless asked."""
        found = candidates(survey_to_edit(self.user, survey_id))
        return Response({"questions": [each.question.name for each in found if each.contact]})

    @extend_schema(request=ContactQuestionNames, responses=ContactQuestionNames)
    def put(self, request: Request, survey_id: int) -> Response:
        """Say which questions hold contact details. The survey's others then do not."""
        survey_to_edit(self.user, survey_id)
        mark_contacts(survey_id=survey_id, by=self.user, **self.parsed(ContactQuestionNames))
        return self.get(request, survey_id)


urlpatterns = [
    path("surveys/<int:survey_id>/exports/", SurveyExports.as_view()),
    path("surveys/<int:survey_id>/contact-questions/", ContactQuestions.as_view()),
]
