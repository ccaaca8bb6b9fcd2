from typing import Any, get_args

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise.api.views import Api
from surveys.questionnaire.codebook import Entry
from surveys.trends.breaks.finding import Break
from surveys.trends.edit_api import AnnotationSerializer, Declaration
from surveys.trends.figures.computing import Row
from surveys.trends.query import Statistic
from surveys.trends.services import Trend, read_survey
from surveys.trends.wording import comparison, finding, main_level


class TrendQuery(serializers.Serializer[Any]):
    question = serializers.CharField(help_text="Its name.")
    by = serializers.CharField(required=False, allow_blank=True, help_text="A question to split by.")
    statistic = serializers.ChoiceField(
        get_args(Statistic), required=False, help_text="Unless given: a mean for a number, and otherwise shares."
    )
    where = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="`QUESTION:CODE` keeps those who gave that answer. A number takes a range, as in `age:18-34`.",
    )
    without_dont_know = serializers.BooleanField(
        required=False,
        help_text="Leave “don't know”, “refused” and “not applicable” out of the shares. They never enter a mean.",
    )
    wave_from = serializers.CharField(required=False, help_text="With `wave_to`, two waves to compare, by name.")
    wave_to = serializers.CharField(required=False)
    moves = serializers.BooleanField(required=False, help_text="Follow a panel between those two, or the last two.")


class _Figure(serializers.Serializer[Any]):
    level = serializers.JSONField(allow_null=True, help_text="The answer's code. Null for a mean.")
    group = serializers.JSONField(required=False, help_text="In a split. It is also given under the name in `by`.")
    estimate = serializers.FloatField(allow_null=True, help_text="A share is a fraction.")
    se = serializers.FloatField(allow_null=True)
    lower = serializers.FloatField(allow_null=True, help_text="Of the 95% interval.")
    upper = serializers.FloatField(allow_null=True)
    df = serializers.FloatField()


class TrendEstimate(_Figure):
    wave = serializers.CharField(help_text="Its name.")
    n = serializers.IntegerField(help_text="How many answered.")
    count = serializers.IntegerField(required=False, help_text="How many of them make up the share.")
    deff = serializers.FloatField(allow_null=True)
    n_effective = serializers.FloatField(allow_null=True)


class TrendChange(_Figure):
    wave_from = serializers.CharField()
    wave_to = serializers.CharField()
    estimate_from = serializers.FloatField()
    estimate_to = serializers.FloatField()
    n_from = serializers.IntegerField()
    n_to = serializers.IntegerField()
    statistic = serializers.FloatField(allow_null=True)
    p_value = serializers.FloatField(allow_null=True)
    covariance = serializers.FloatField(allow_null=True)


class TrendBreak(serializers.Serializer[Any]):
    wave_from = serializers.CharField()
    wave_to = serializers.CharField()
    question = serializers.CharField(
        help_text="The split or filter question that changed, or empty for the trend's own."
    )
    differences = serializers.ListField(
        child=serializers.DictField(), help_text="Each has `what`, `before` and `after`."
    )
    declared = Declaration(many=True, help_text="If there is none, no change is tested across it.")


class TrendReply(serializers.Serializer[Any]):
    question = serializers.CharField()
    statistic = serializers.CharField()
    summary = serializers.CharField()
    waves = serializers.ListField(child=serializers.CharField(), help_text="All of them, earliest first.")
    labels = serializers.DictField(child=serializers.CharField(), help_text="The answers' wording, by code.")
    estimates = TrendEstimate(many=True)
    changes = TrendChange(many=True, help_text="From each wave that has answers to the next that has.")
    compared = TrendChange(many=True, help_text="From `wave_from` to `wave_to`.")
    moves = TrendEstimate(many=True, help_text="The later wave's answers, with the earlier one's as `group`.")
    asked = serializers.DictField(child=serializers.IntegerField(), help_text="How many were asked, by wave.")
    breaks = TrendBreak(many=True)
    annotations = AnnotationSerializer(many=True)
    notes = serializers.ListField(child=serializers.CharField())


class OneTrend(Api):
    @extend_schema(parameters=[TrendQuery], responses=TrendReply)
    def get(self, request: Request, survey_id: int) -> Response:
        """A question's design-based estimates by wave, and the changes between waves."""
        reading = read_survey(self.user, survey_id)
        trend = reading.trend(**self.parsed(TrendQuery, request.query_params))
        return Response(
            {
                "question": trend.query.question.name,
                "statistic": trend.query.statistic,
                "summary": (comparison if trend.query.compare else finding)(trend, main_level(trend)),
                "waves": [wave.name for wave in trend.waves],
                "labels": {code: trend.query.label_of(code) for code in trend.levels},
                "estimates": [named_row(row, trend) for row in trend.estimates],
                "changes": [named_row(row, trend) for row in trend.changes],
                "compared": [named_row(row, trend) for row in trend.compared],
                "moves": [named_row(row, trend) for row in trend.moves],
                "asked": {trend.waves[row["wave"]].name: trend.facts[row["wave"]]["asked"] for row in trend.estimates},
                "breaks": [_break(each, trend) for each in trend.breaks],
                "annotations": AnnotationSerializer(reading.annotations(trend.query.question), many=True).data,
                "notes": trend.notes,
            }
        )


def _break(found: Break, trend: Trend) -> Row:
    between = {"wave_from": trend.waves[found.before].name, "wave_to": trend.waves[found.after].name}
    return between | {
        "question": found.question,
        "differences": found.differences,
        "declared": Declaration(found.declared, many=True).data,
    }


def named_row(row: Row, trend: Trend) -> Row:
    named = row | {key: trend.waves[row[key]].name for key in ("wave", "wave_from", "wave_to") if key in row}
    named["level"] = _code(row.get("level"), trend.query.question)
    if "group" in row:
        named["group"] = _code(row["group"], trend.query.by or trend.query.question)
    if by := trend.query.by:
        named.setdefault(by.name, named["group"])
    return named


def _code(text: str | None, entry: Entry) -> str | int | None:
    return entry.choices[text]["code"] if text in entry.choices else text


urlpatterns = [path("surveys/<int:survey_id>/trend/", OneTrend.as_view())]
