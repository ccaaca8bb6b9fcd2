from typing import Any

from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from qc.lots.access import supervises
from qc.trends.models import Study
from qc.trends.studies import access, services
from samplewise.accounts.roles import EDITORS, MEMBERS
from samplewise.api.views import Api, InTeam, Queued, lists
from samplewise.uploads.api import TableFile

_PARAMS = "The method's parameters. For logged readings, those left out come from the characteristic."


class NewStudy(TableFile, InTeam[Any]):
    name = serializers.CharField(max_length=150)
    method = serializers.ChoiceField(Study.Method.choices)
    params = serializers.JSONField(default=dict, help_text=f"{_PARAMS} Beside a file, as JSON text.")
    file = serializers.FileField(required=False, help_text="A table, unless `characteristic` is given.")
    characteristic = serializers.IntegerField(required=False, help_text="Whose logged readings to use.")
    supplier = serializers.IntegerField(required=False, help_text="Only this supplier's readings.")
    lot_code = serializers.CharField(max_length=100, required=False, help_text="Only lots whose code starts so.")
    since = serializers.DateField(required=False, help_text="Only readings from this day on.")

    def validate_params(self, params: object) -> object:
        if not isinstance(params, dict):
            raise serializers.ValidationError("Give an object of names and values.")
        return params


class StudySettings(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=150, required=False)
    params = serializers.DictField(help_text=_PARAMS)


class NewLimits(serializers.Serializer[Any]):
    since = serializers.DateField(required=False, help_text="Leave out readings logged before this day.")


class ItemToClassify(serializers.Serializer[Any]):
    observation = serializers.DictField(help_text="What has been measured so far, by feature. It may be empty.")


class StudySerializer(serializers.ModelSerializer[Study]):
    class Meta:
        model = Study
        fields = [
            *("id", "name", "method", "characteristic", "supplier", "job"),
            *("summary", "signalling", "frozen", "frozen_at", "updated_at"),
        ]


class StudyInFull(StudySerializer):
    """Describes the reply. Only editors get the settings, and the parts of the result that are row-level."""

    params = serializers.DictField(required=False)
    result = serializers.DictField(allow_null=True)

    class Meta(StudySerializer.Meta):
        fields = [*StudySerializer.Meta.fields, "params", "result"]


def _queued(study: Study) -> Response:
    return Response(Queued(study).data, status=202)


class Studies(Api):
    parser_classes = [JSONParser, MultiPartParser]

    @lists(StudySerializer)
    def get(self, request: Request) -> Response:
        """A team's control charts, capability and measurement studies, and classifiers."""
        return self.listed(access.studies_of(self.user, self.team(MEMBERS).pk), StudySerializer)

    @extend_schema(request=NewStudy, responses={202: Queued})
    def post(self, request: Request) -> Response:
        """Make a study, from a file or from logged readings. A control chart's first run freezes its limits."""
        return _queued(services.create_study(team_id=self.team(EDITORS).pk, by=self.user, **self.parsed(NewStudy)))


class OneStudy(Api):
    @extend_schema(responses=StudyInFull)
    def get(self, request: Request, study_id: int) -> Response:
        """A study with its latest result."""
        study = access.study_to_read(self.user, study_id)
        result = access.result_for(self.user, study)
        settings = {"params": study.params} if supervises(self.user, study.team_id) else {}
        return Response({**StudySerializer(study).data, **settings, "result": result and result.to_dict()})

    @extend_schema(request=StudySettings, responses={202: Queued})
    def put(self, request: Request, study_id: int) -> Response:
        """Replace its settings. A chart keeps its limits, unless a setting that they rest on changes."""
        return _queued(services.set_params(study_id=study_id, by=self.user, **self.parsed(StudySettings)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, study_id: int) -> Response:
        """Delete a study."""
        services.delete_study(study_id=study_id, by=self.user)
        return Response(status=204)


class StudyCharts(Api):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, study_id: int) -> Response:
        """The latest result's charts by name, in Vega-Lite."""
        result = access.result_for(self.user, access.study_to_read(self.user, study_id))
        return Response(result.charts if result else {})


class StudyRun(Api):
    @extend_schema(request=None, responses={202: Queued})
    def post(self, request: Request, study_id: int) -> Response:
        """Work it out again on the latest readings."""
        return _queued(services.run_again(study_id=study_id, by=self.user))


class StudyFile(Api):
    parser_classes = [MultiPartParser]

    @extend_schema(request=TableFile, responses={202: Queued})
    def post(self, request: Request, study_id: int) -> Response:
        """Replace its file with a newer one. A chart keeps its limits. If the job fails, the old file stays."""
        return _queued(services.replace_file(study_id=study_id, by=self.user, **self.parsed(TableFile)))


class StudyLimits(Api):
    @extend_schema(request=NewLimits, responses={202: Queued})
    def post(self, request: Request, study_id: int) -> Response:
        """Estimate a control chart's limits afresh, and freeze those."""
        return _queued(services.reset_limits(study_id=study_id, by=self.user, **self.parsed(NewLimits)))


class Classify(Api):
    @extend_schema(request=ItemToClassify, responses=OpenApiTypes.OBJECT)
    def post(self, request: Request, study_id: int) -> Response:
        """Classify an item. `values.decision` is a class, undecided, or continue with `values.next_column`."""
        return Response(services.classify(study_id=study_id, by=self.user, **self.parsed(ItemToClassify)).to_dict())


urlpatterns = [
    path("studies/", Studies.as_view()),
    path("studies/<int:study_id>/", OneStudy.as_view()),
    path("studies/<int:study_id>/charts/", StudyCharts.as_view()),
    path("studies/<int:study_id>/run/", StudyRun.as_view()),
    path("studies/<int:study_id>/file/", StudyFile.as_view()),
    path("studies/<int:study_id>/limits/", StudyLimits.as_view()),
    path("studies/<int:study_id>/classify/", Classify.as_view()),
]
