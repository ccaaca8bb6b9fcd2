from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from samplestats.core.plain import records
from samplewise.accounts.roles import EDITORS
from samplewise.api.views import Api
from samplewise.uploads.api import TableFile
from surveys.waves.access import wave_for
from surveys.weighting.files import read_targets
from surveys.weighting.services import outcome_of, set_targets


class _Scope(serializers.Serializer[Any]):
    bounds = serializers.ListField(
        child=serializers.FloatField(max_value=1e6),
        required=False,
        allow_null=True,
        help_text="The least and the most that raking may multiply a weight by.",
    )
    all_waves = serializers.BooleanField(required=False, help_text="For all the survey's waves, later ones included.")


class WaveTargets(_Scope):
    targets = serializers.DictField(
        child=serializers.DictField(child=serializers.FloatField()),
        help_text="Shares, percentages or head counts, by question and answer. A number's answers are ranges: `18-34`.",
    )
    merges = serializers.DictField(
        child=serializers.DictField(child=serializers.CharField()),
        required=False,
        help_text="By question, each answer that is weighted as one with another.",
    )


class TargetsFile(_Scope, TableFile):
    pass


class WaveWeighting(WaveTargets):
    all_waves = None  # type: ignore[assignment]
    problem = serializers.CharField(help_text="Why the targets cannot be met yet, or blank.")
    summary = serializers.CharField()
    values = serializers.DictField(help_text="Those of `survey_weights`, such as `n_effective` and `deff`.")
    margins = serializers.ListField(child=serializers.DictField(), help_text="Shares `before` and `after`.")


class Weighting(Api):
    @extend_schema(responses=WaveWeighting)
    def get(self, request: Request, wave_id: int) -> Response:
        """The targets in force, and what they do to the wave as it stands."""
        return _weighting(self, wave_id)

    @extend_schema(request=WaveTargets, responses=WaveWeighting)
    def put(self, request: Request, wave_id: int) -> Response:
        """Set the population targets. None takes the weighting off."""
        wave_for(self.user, wave_id, EDITORS)
        set_targets(wave_id=wave_id, by=self.user, **self.parsed(WaveTargets))
        return _weighting(self, wave_id)


class Upload(Api):
    parser_classes = [MultiPartParser]

    @extend_schema(request=TargetsFile, responses=WaveWeighting)
    def post(self, request: Request, wave_id: int) -> Response:
        """Set the targets from a file with the columns question, answer and target."""
        wave_for(self.user, wave_id, EDITORS)
        given = self.parsed(TargetsFile)
        set_targets(
            wave_id=wave_id, by=self.user, targets=read_targets(given.pop("file"), given.pop("options")), **given
        )
        return _weighting(self, wave_id)


def _weighting(view: Api, wave_id: int) -> Response:
    outcome = outcome_of(wave_for(view.user, wave_id, EDITORS))
    margins, result = outcome.scheme.margins, outcome.result
    return Response(
        {
            "targets": {m.name: {each.answer: each.target for each in m.targets} for m in margins},
            "merges": {
                m.name: {each.answer: each.merge_with for each in m.targets if each.merge_with} for m in margins
            },
            "bounds": outcome.scheme.bounds,
            "problem": outcome.problem,
            "summary": result.summary if result else "",
            "values": result.values if result else {},
            "margins": records(result.tables["margins"]) if result else [],
        }
    )


urlpatterns = [
    path("waves/<int:wave_id>/weighting/", Weighting.as_view()),
    path("waves/<int:wave_id>/weighting/upload/", Upload.as_view()),
]
