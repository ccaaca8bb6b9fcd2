from typing import Any

from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from qc.catalog.access import part_for
from qc.catalog.models import Severity
from qc.plans import services
from qc.plans.access import plan_for, plans_of, version_of
from qc.plans.assignments import assign_plan, unassign_plan
from qc.plans.models import METHODS, Assignment, Plan, PlanVersion
from qc.plans.tally_sheets import sheet_of_version
from samplewise.accounts.roles import COLLECTORS, EDITORS
from samplewise.api.views import Api, InTeam, Queued, lists


class Design(serializers.Serializer[Any]):
    method = serializers.ChoiceField(list(METHODS))
    params = serializers.DictField(help_text="The method's parameters, with risks and qualities as fractions.")


class NewPlan(InTeam[Any], Design):
    name = serializers.CharField(max_length=100)


class PlanRevision(Design):
    name = serializers.CharField(max_length=100, required=False)


class PlanRetirement(serializers.Serializer[Any]):
    retired = serializers.BooleanField()


class PlanSerializer(serializers.ModelSerializer[Plan]):
    version = serializers.IntegerField(source="current.number", allow_null=True, help_text="The one that new lots get.")
    method = serializers.CharField(source="current.method", allow_null=True)
    meets_risks = serializers.BooleanField(source="current.meets_risks", allow_null=True)

    class Meta:
        model = Plan
        fields = ["id", "name", "retired", "version", "method", "meets_risks"]


class PlanVersionSerializer(serializers.ModelSerializer[PlanVersion]):
    id = serializers.IntegerField(source="plan_id")
    name = serializers.CharField(source="plan.name")
    version = serializers.IntegerField(source="number")
    result = serializers.SerializerMethodField(help_text="As `Result.to_dict()`. Null until the job is done.")
    comparison = serializers.SerializerMethodField(help_text="The other plans for the same requirement, likewise.")

    class Meta:
        model = PlanVersion
        fields = ["id", "name", "version", "method", "params", "job", "meets_risks", "result", "comparison"]

    def get_result(self, version: PlanVersion) -> dict[str, Any] | None:
        return version.workings.result.to_dict() if version.ready else None

    def get_comparison(self, version: PlanVersion) -> dict[str, Any] | None:
        comparison = version.workings.comparison if version.ready else None
        return comparison.to_dict() if comparison else None


def _queued(version: PlanVersion) -> Response:
    return Response({"id": version.plan_id, "job": version.job_id}, status=202)


class Plans(Api):
    @lists(PlanSerializer)
    def get(self, request: Request) -> Response:
        """A team's plans."""
        return self.listed(plans_of(self.user, self.team(COLLECTORS).pk), PlanSerializer)

    @extend_schema(request=NewPlan, responses={202: Queued})
    def post(self, request: Request) -> Response:
        """Make a plan. Lots can use it once its job is done."""
        return _queued(services.create_plan(team_id=self.team(EDITORS).pk, by=self.user, **self.parsed(NewPlan)))


class OnePlan(Api):
    @extend_schema(responses=PlanVersionSerializer)
    def get(self, request: Request, plan_id: int) -> Response:
        """A plan's latest version."""
        return Response(PlanVersionSerializer(version_of(plan_for(self.user, plan_id))).data)

    @extend_schema(request=PlanRetirement, responses=PlanSerializer)
    def patch(self, request: Request, plan_id: int) -> Response:
        """Retire a plan, or bring it back."""
        plan = services.retire_plan(plan_id=plan_id, by=self.user, **self.parsed(PlanRetirement))
        return Response(PlanSerializer(plan).data)


class Versions(Api):
    @extend_schema(request=PlanRevision, responses={202: Queued})
    def post(self, request: Request, plan_id: int) -> Response:
        """Revise a plan. Lots that are already open keep the version that they began with."""
        return _queued(services.revise_plan(plan_id=plan_id, by=self.user, **self.parsed(PlanRevision)))


class OneVersion(Api):
    @extend_schema(responses=PlanVersionSerializer)
    def get(self, request: Request, plan_id: int, number: int) -> Response:
        """One version of a plan."""
        return Response(PlanVersionSerializer(version_of(plan_for(self.user, plan_id), number)).data)


class TallySheet(Api):
    @extend_schema(responses={(200, "application/pdf"): OpenApiTypes.BINARY})
    def get(self, request: Request, plan_id: int, number: int) -> FileResponse:
        """A version as a one-page tally sheet."""
        return sheet_of_version(version_of(plan_for(self.user, plan_id), number))


class AssignmentSerializer(serializers.Serializer[Assignment]):
    id = serializers.IntegerField(read_only=True)
    plan = serializers.IntegerField(source="plan_id")
    severity = serializers.ChoiceField(
        Severity.choices, required=False, allow_blank=True, help_text="Left out, the plan is for all defects."
    )
    characteristic = serializers.IntegerField(
        source="characteristic_id", required=False, allow_null=True, help_text="The measurement, for a plan on a mean."
    )


class Assignments(Api):
    @lists(AssignmentSerializer, by_team=False)
    def get(self, request: Request, part_id: int) -> Response:
        """The plans that a part's new lots get."""
        return self.listed(part_for(self.user, part_id).assignments.all(), AssignmentSerializer)

    @extend_schema(request=AssignmentSerializer, responses={201: AssignmentSerializer})
    def post(self, request: Request, part_id: int) -> Response:
        """Assign a plan to a part, in place of any that it has for the same purpose."""
        assignment = assign_plan(part_id=part_id, by=self.user, **self.parsed(AssignmentSerializer))
        return Response(AssignmentSerializer(assignment).data, status=201)


class OneAssignment(Api):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, assignment_id: int) -> Response:
        """Take a plan off a part."""
        unassign_plan(assignment_id=assignment_id, by=self.user)
        return Response(status=204)


urlpatterns = [
    path("parts/<int:part_id>/assignments/", Assignments.as_view()),
    path("assignments/<int:assignment_id>/", OneAssignment.as_view()),
    path("plans/<int:plan_id>/versions/<int:number>/tally-sheet/", TallySheet.as_view()),
    path("plans/", Plans.as_view()),
    path("plans/<int:plan_id>/", OnePlan.as_view()),
    path("plans/<int:plan_id>/versions/", Versions.as_view()),
    path("plans/<int:plan_id>/versions/<int:number>/", OneVersion.as_view()),
]
