from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.parsers import FormParser, JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise.accounts.roles import EDITORS, READERS
from samplewise.api.views import Api, InTeam, lists
from surveys.questionnaire.access import survey_to_edit, survey_to_read, surveys_of
from surveys.questionnaire.codebook import Entry
from surveys.questionnaire.media import media_of
from surveys.questionnaire.models import Survey
from surveys.questionnaire.services import change_survey, create_survey, upload_questionnaire
from surveys.trends.query import has_trend
from surveys.trends.services import read_survey


class FormMedia(serializers.Serializer[Any]):
    files = serializers.ListField(child=serializers.FileField(), write_only=True)
    named = serializers.ListField(child=serializers.CharField(), read_only=True)
    missing = serializers.ListField(child=serializers.CharField(), read_only=True)


def media_state(named: list[str], survey_id: int) -> Response:
    missing = [name for name, file in media_of(named, survey_id).items() if not file]
    return Response({"named": named, "missing": missing})


class SurveySerializer(serializers.ModelSerializer[Survey]):
    class Meta:
        model = Survey
        fields = ["id", "name", "team", "smallest_cell", "created_at"]


class NewSurvey(InTeam[Any]):
    name = serializers.CharField(max_length=200)
    xlsform = serializers.FileField(required=False, help_text="Becomes the draft questionnaire.")


class SurveyChange(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=200, required=False)
    smallest_cell = serializers.IntegerField(
        min_value=1, max_value=10_000, required=False, help_text="Viewers get no figure from fewer respondents."
    )


class NewQuestionnaire(serializers.Serializer[Any]):
    xlsform = serializers.FileField()
    revision = serializers.IntegerField(
        required=False, min_value=0, max_value=2**31 - 1, help_text="If given, a draft that has changed since is kept."
    )


class QuestionSerializer(serializers.Serializer[Entry]):
    name = serializers.CharField()
    title = serializers.CharField(help_text="Its wording in the latest version that asks it.")
    kind = serializers.CharField(help_text="`choice`, `choices`, `number`, `text` or `date`.")
    has_mean = serializers.BooleanField()


class Surveys(Api):
    parser_classes = [MultiPartParser, FormParser, JSONParser]

    @lists(SurveySerializer)
    def get(self, request: Request) -> Response:
        """A team's surveys."""
        return self.listed(surveys_of(self.user, self.team(READERS).pk), SurveySerializer)

    @extend_schema(request=NewSurvey, responses={201: SurveySerializer})
    def post(self, request: Request) -> Response:
        """Make a survey."""
        survey = create_survey(team_id=self.team(EDITORS).pk, by=self.user, **self.parsed(NewSurvey))
        return Response(SurveySerializer(survey).data, status=201)


class OneSurvey(Api):
    @extend_schema(responses=SurveySerializer)
    def get(self, request: Request, survey_id: int) -> Response:
        """One survey."""
        return Response(SurveySerializer(survey_to_read(self.user, survey_id)).data)

    @extend_schema(request=SurveyChange, responses=SurveySerializer)
    def patch(self, request: Request, survey_id: int) -> Response:
        """Rename a survey, or change what viewers may see of it."""
        survey_to_edit(self.user, survey_id)
        survey = change_survey(survey_id=survey_id, by=self.user, **self.parsed(SurveyChange))
        return Response(SurveySerializer(survey).data)


class Questionnaire(Api):
    parser_classes = [MultiPartParser]

    @extend_schema(request=NewQuestionnaire, responses=SurveySerializer)
    def post(self, request: Request, survey_id: int) -> Response:
        """Replace the draft questionnaire with an XLSForm."""
        survey_to_edit(self.user, survey_id)
        draft = upload_questionnaire(survey_id=survey_id, by=self.user, **self.parsed(NewQuestionnaire))
        return Response(SurveySerializer(draft.survey).data)


class Questions(Api):
    @extend_schema(
        responses=inline_serializer(
            "Questions", {"results": QuestionSerializer(many=True), "next": serializers.URLField(allow_null=True)}
        )
    )
    def get(self, request: Request, survey_id: int) -> Response:
        """The published questions whose trend you may read."""
        reading = read_survey(self.user, survey_id)
        entries = [each for each in reading.codebook if has_trend(each, editor=reading.editor)]
        return Response({"results": QuestionSerializer(entries, many=True).data, "next": None})  # type: ignore[arg-type]


urlpatterns = [
    path("surveys/", Surveys.as_view()),
    path("surveys/<int:survey_id>/", OneSurvey.as_view()),
    path("surveys/<int:survey_id>/questionnaire/", Questionnaire.as_view()),
    path("surveys/<int:survey_id>/questions/", Questions.as_view()),
]
