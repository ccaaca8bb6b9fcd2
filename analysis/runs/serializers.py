from typing import Any

from drf_spectacular.extensions import OpenApiSerializerFieldExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import Direction
from rest_framework import serializers

import samplestats
from analysis.runs.access import listed_summary
from analysis.runs.models import Run
from samplewise.api.views import InTeam


class ParamsField(serializers.DictField):
    """The parameters of any one method."""


class ParamsSchema(OpenApiSerializerFieldExtension):  # type: ignore[no-untyped-call]
    target_class = ParamsField

    def map_serializer_field(self, auto_schema: AutoSchema, direction: Direction) -> dict[str, Any]:
        references = []
        for method in samplestats.all_methods():
            name = f"{method.name}_params"
            component = ResolvedComponent(name, ResolvedComponent.SCHEMA, method.schema(), name)  # type: ignore[no-untyped-call]
            auto_schema.registry.register_on_missing(component)
            references.append(component.ref)
        return {"anyOf": references}


class NewAnalysis(InTeam[Any]):
    method = serializers.CharField(max_length=100, help_text="A name from `methods/`.")
    params = ParamsField(default=dict, help_text="As in the schema `METHOD_params`.")
    dataset = serializers.IntegerField(default=None, allow_null=True, help_text="Its reading must be done.")
    key = serializers.UUIDField(default=None, help_text="Makes the call safe to repeat.")
    unweighted = serializers.BooleanField(default=False, help_text="Leave out a survey's weights and design.")


class AnalysisSerializer(serializers.ModelSerializer[Run]):
    status = serializers.CharField(source="job.status")
    error = serializers.CharField(source="job.error", allow_null=True)
    summary = serializers.SerializerMethodField()

    def get_summary(self, run: Run) -> str:
        return listed_summary(self.context["request"].user, run)

    class Meta:
        model = Run
        fields = [
            *("id", "title", "method", "dataset", "job", "status", "error"),
            *("summary", "library_version", "created_at", "frozen_at", "erased_at", "original"),
        ]


class AnalysisInFull(AnalysisSerializer):
    """Describes the reply. A viewer gets no settings, and no part of the result that is row-level."""

    result = serializers.DictField(allow_null=True, help_text="`summary`, `values`, `tables` and `notes`, once done.")
    params = serializers.DictField(required=False, help_text="With the defaults and the seed.")
    python = serializers.CharField(required=False, help_text="The same call in Python.")
    command = serializers.CharField(required=False, help_text="The same call as a command.")

    class Meta(AnalysisSerializer.Meta):
        fields = [*AnalysisSerializer.Meta.fields, "result", "params", "python", "command"]


class MethodSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    area = serializers.CharField()
    title = serializers.CharField()
    question = serializers.CharField()
    takes_data = serializers.BooleanField()
    needs_data = serializers.BooleanField()
    params = serializers.DictField(source="schema", help_text="Its parameters, as JSON Schema.")
    example = serializers.DictField(source="example.params")
