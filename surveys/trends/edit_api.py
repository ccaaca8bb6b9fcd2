"""Annotations, nets and bands, and declarations that waves are comparable."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise.api.views import Api, lists
from surveys.questionnaire.access import survey_to_edit, survey_to_read
from surveys.trends import editing
from surveys.trends.services import read_survey


class AnnotationSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(read_only=True)
    date = serializers.DateField()
    text = serializers.CharField(max_length=200)
    question = serializers.CharField(
        source="variable", required=False, allow_null=True, help_text="Left out, it is on every trend."
    )


class Net(serializers.Serializer[Any]):
    label = serializers.CharField(max_length=100)  # type: ignore[assignment]
    codes = serializers.ListField(child=serializers.CharField())


class AnswerGrouping(serializers.Serializer[Any]):
    question = serializers.CharField()
    nets = Net(many=True, required=False)
    edges = serializers.ListField(
        child=serializers.FloatField(), required=False, help_text="Where a number's bands start."
    )


class Comparable(serializers.Serializer[Any]):
    question = serializers.CharField()
    wave_from = serializers.CharField()
    wave_to = serializers.CharField()
    reason = serializers.CharField(max_length=500)
    all_questions = serializers.BooleanField(required=False, help_text="Also mend a change of mode for the others.")


class BreakMark(serializers.Serializer[Any]):
    question = serializers.CharField()
    wave = serializers.CharField(help_text="The name of the first that was asked differently.")
    difference = serializers.CharField(max_length=500, allow_blank=True, help_text="Blank takes the mark away.")


class Declaration(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    reason = serializers.CharField()
    by = serializers.CharField()


class Annotations(Api):
    @lists(AnnotationSerializer, by_team=False)
    def get(self, request: Request, survey_id: int) -> Response:
        """A survey's annotations."""
        return self.listed(
            survey_to_read(self.user, survey_id).annotations.select_related("variable"), AnnotationSerializer
        )

    @extend_schema(request=AnnotationSerializer, responses={201: AnnotationSerializer})
    def post(self, request: Request, survey_id: int) -> Response:
        """Put a dated note on one trend, or on all."""
        survey_to_edit(self.user, survey_id)
        given = self.parsed(AnnotationSerializer)
        made = editing.annotate(survey_id=survey_id, by=self.user, question=given.pop("variable", None) or "", **given)
        return Response(AnnotationSerializer(made).data, status=201)


class OneAnnotation(Api):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, annotation_id: int) -> Response:
        """Remove an annotation."""
        editing.remove_annotation(annotation_id=annotation_id, by=self.user)
        return Response(status=204)


class Groupings(Api):
    @extend_schema(responses=AnswerGrouping(many=True))
    def get(self, request: Request, survey_id: int) -> Response:
        """The nets and bands of a survey's questions."""
        reading = read_survey(self.user, survey_id)
        found = [(entry, each) for entry in reading.codebook if (each := reading.groupings.get(entry.variable_id))]
        return Response(
            [{"question": reading.name_of(e), "nets": each.nets_of(e), "edges": each.edges} for e, each in found]
        )

    @extend_schema(request=AnswerGrouping, responses=AnswerGrouping)
    def put(self, request: Request, survey_id: int) -> Response:
        """Replace one question's nets, or a number's bands."""
        survey_to_edit(self.user, survey_id)
        given = self.parsed(AnswerGrouping)
        made = editing.group_answers(survey_id=survey_id, by=self.user, **given)
        return Response({"question": given["question"], "nets": given.get("nets", []), "edges": made.edges})


class MarkBreak(Api):
    @extend_schema(request=BreakMark, responses=BreakMark)
    def put(self, request: Request, survey_id: int) -> Response:
        """Break a question's trend where it changed in a way that no file or version shows."""
        survey_to_edit(self.user, survey_id)
        editing.mark_break(survey_id=survey_id, by=self.user, **(given := self.parsed(BreakMark)))
        return Response(given)


class Declare(Api):
    @extend_schema(request=Comparable, responses={201: Declaration(many=True)})
    def post(self, request: Request, survey_id: int) -> Response:
        """Declare two waves comparable on a question, in spite of the breaks between them."""
        survey_to_edit(self.user, survey_id)
        made = editing.declare_comparable(survey_id=survey_id, by=self.user, **self.parsed(Comparable))
        return Response(Declaration(made, many=True).data, status=201)


class Withdraw(Api):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, comparability_id: int) -> Response:
        """Withdraw a declaration, which brings its break back."""
        editing.withdraw_comparable(comparability_id=comparability_id, by=self.user)
        return Response(status=204)


urlpatterns = [
    path("surveys/<int:survey_id>/annotations/", Annotations.as_view()),
    path("annotations/<int:annotation_id>/", OneAnnotation.as_view()),
    path("surveys/<int:survey_id>/groupings/", Groupings.as_view()),
    path("surveys/<int:survey_id>/breaks/", MarkBreak.as_view()),
    path("surveys/<int:survey_id>/comparable/", Declare.as_view()),
    path("comparable/<int:comparability_id>/", Withdraw.as_view()),
]
