from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.runs.comparing.comparison import compare_runs
from analysis.runs.comparing.views import others_in
from analysis.runs.serializers import AnalysisSerializer
from samplewise.api.views import Api


class ComparisonSerializer(serializers.Serializer[Any]):
    """Describes the reply. Lists of `values` and `figures` are in the order of `analyses`."""

    summary = serializers.CharField()
    analyses = AnalysisSerializer(many=True)
    differences = serializers.ListField(child=serializers.DictField(), help_text="`part`, `label` and `values`.")
    figures = serializers.ListField(child=serializers.DictField(), help_text="Tables of `lines` with `figures`.")
    ranking = serializers.DictField(allow_null=True, help_text="As the result of `compare_models`.")
    not_ranked = serializers.CharField(help_text="Why models could not be ranked.")


class Compared(Api):
    @extend_schema(
        parameters=[OpenApiParameter("with", int, many=True, required=True, description="Other analyses' ids.")],
        responses=ComparisonSerializer,
    )
    def get(self, request: Request, analysis_id: int) -> Response:
        """What differs between finished analyses, their figures side by side, and models ranked by AIC and BIC."""
        found = compare_runs(run_id=analysis_id, others=others_in(request), by=self.user)
        return Response(
            {
                "summary": found.summary,
                "analyses": AnalysisSerializer(found.runs, many=True, context={"request": request}).data,
                "differences": [asdict(each) for each in found.differences],
                "figures": [asdict(each) for each in found.figures],
                "ranking": found.ranking and found.ranking.to_dict(),
                "not_ranked": found.not_ranked,
            }
        )
