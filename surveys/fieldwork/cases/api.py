from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise.accounts.roles import EDITORS
from samplewise.api.views import Api, lists
from surveys.fieldwork.cases import rates, services
from surveys.fieldwork.cases.access import case_to_work, cases_in
from surveys.fieldwork.cases.models import Attempt
from surveys.fieldwork.cases.states import STATES
from surveys.fieldwork.samples.models import CONTACT_FIELDS, Contact
from surveys.waves.access import wave_for


class ContactSerializer(serializers.ModelSerializer[Contact]):
    class Meta:
        model = Contact
        fields = CONTACT_FIELDS
        extra_kwargs = {name: {"max_length": 1000} for name in CONTACT_FIELDS}


class CaseSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    code = serializers.CharField()
    state = serializers.ChoiceField(list(STATES))
    call_back_at = serializers.DateTimeField(allow_null=True)
    stratum = serializers.CharField(source="selection.stratum", allow_null=True)
    cluster = serializers.CharField(source="selection.cluster", allow_null=True)
    interviewer = serializers.CharField(source="selection.interviewer.username", allow_null=True)
    contact = ContactSerializer(source="respondent.contact", allow_null=True)


class CaseAssignment(serializers.Serializer[Any]):
    interviewers = serializers.ListField(child=serializers.CharField(), help_text="User names. None unassigns.")
    cases = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**62), max_length=10_000, required=False,
        help_text="Ids. Unless given, the open cases that nobody has.",
    )  # fmt: skip
    stratum = serializers.CharField(required=False)
    taken_from = serializers.CharField(required=False, help_text="Move this user's open cases instead.")


class Assigned(serializers.Serializer[Any]):
    assigned = serializers.IntegerField()


class AttemptSerializer(serializers.ModelSerializer[Attempt]):
    note = serializers.CharField(max_length=2000, required=False, allow_blank=True)
    by = serializers.CharField(source="by.username", read_only=True)

    class Meta:
        model = Attempt
        fields = ["id", "key", "outcome", "call_back_at", "note", "by", "at"]
        validators: list[Any] = []


class CaseInterview(serializers.Serializer[Any]):
    key = serializers.UUIDField(write_only=True)
    mode = serializers.CharField(max_length=50, required=False)
    id = serializers.IntegerField(read_only=True, help_text="Of the response.")


class RatesSerializer(serializers.Serializer[Any]):
    states = serializers.DictField(child=serializers.IntegerField(), help_text="Sampled cases by how they stand.")
    rates = serializers.DictField(child=serializers.FloatField(allow_null=True), help_text="As `response_rates` gives.")
    nonresponse = serializers.ListField(child=serializers.DictField(), help_text="Each `column` with its `groups`.")


class Cases(Api):
    @lists(CaseSerializer, by_team=False)
    def get(self, request: Request, wave_id: int) -> Response:
        """A wave's cases. A collector gets those assigned to them."""
        return self.listed(cases_in(self.user, wave_id), CaseSerializer)


class Assignments(Api):
    @extend_schema(request=CaseAssignment, responses=Assigned)
    def post(self, request: Request, wave_id: int) -> Response:
        """Share cases evenly among interviewers, keeping clusters together."""
        wave_for(self.user, wave_id, EDITORS)
        return Response(
            {"assigned": services.assign_cases(wave_id=wave_id, by=self.user, **self.parsed(CaseAssignment))}
        )


class OneCase(Api):
    @extend_schema(responses=CaseSerializer)
    def get(self, request: Request, case_id: int) -> Response:
        """One case."""
        return Response(CaseSerializer(case_to_work(self.user, case_id)).data)

    @extend_schema(request=ContactSerializer, responses=CaseSerializer)
    def patch(self, request: Request, case_id: int) -> Response:
        """Change its contact details."""
        case_to_work(self.user, case_id)
        services.change_contact(case_id=case_id, by=self.user, details=self.parsed(ContactSerializer))
        return self.get(request, case_id)


class Attempts(Api):
    @lists(AttemptSerializer, by_team=False)
    def get(self, request: Request, case_id: int) -> Response:
        """The tries at reaching a case."""
        return self.listed(case_to_work(self.user, case_id).attempts.select_related("by"), AttemptSerializer)

    @extend_schema(request=AttemptSerializer, responses={201: AttemptSerializer})
    def post(self, request: Request, case_id: int) -> Response:
        """Record a try that gave no interview."""
        case_to_work(self.user, case_id)
        attempt = services.record_attempt(case_id=case_id, by=self.user, **self.parsed(AttemptSerializer))
        return Response(AttemptSerializer(attempt).data, status=201)


class InterviewOfCase(Api):
    @extend_schema(request=CaseInterview, responses={201: CaseInterview})
    def post(self, request: Request, case_id: int) -> Response:
        """Start a case's interview, with its earlier answers filled in."""
        case_to_work(self.user, case_id)
        response = services.interview_case(case_id=case_id, by=self.user, **self.parsed(CaseInterview))
        return Response(CaseInterview(response).data, status=201)


class Rates(Api):
    @extend_schema(responses=RatesSerializer)
    def get(self, request: Request, wave_id: int) -> Response:
        """AAPOR's rates, and how respondents compare with the frame."""
        wave = wave_for(self.user, wave_id, EDITORS)
        result = rates.response_rates(states := rates.states_in(wave))
        return Response(
            {"states": states, "rates": result.values if result else {}, "nonresponse": rates.nonresponse(wave)}
        )


urlpatterns = [
    path("waves/<int:wave_id>/cases/", Cases.as_view()),
    path("waves/<int:wave_id>/assignments/", Assignments.as_view()),
    path("waves/<int:wave_id>/rates/", Rates.as_view()),
    path("cases/<int:case_id>/", OneCase.as_view()),
    path("cases/<int:case_id>/attempts/", Attempts.as_view()),
    path("cases/<int:case_id>/interview/", InterviewOfCase.as_view()),
]
