from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response as Reply

from samplewise.accounts.roles import COLLECTORS
from samplewise.api.views import Api, lists
from surveys.paper import services
from surveys.paper.access import paper_forms_in, paper_to_settle
from surveys.paper.models import PaperForm
from surveys.waves.access import wave_for


class PaperFormSerializer(serializers.ModelSerializer[PaperForm]):
    second_entry = serializers.CharField(
        source="second.status", allow_null=True, help_text="`typing`, `agreed`, `differs`, `settled` or null."
    )

    class Meta:
        model = PaperForm
        fields = ["id", "wave", "number", "response", "second_entry"]


class SecondEntrySerializer(serializers.Serializer[Any]):
    number = serializers.CharField(max_length=50, help_text="As written on the paper.")
    answers = serializers.DictField()


class FirstEntrySerializer(SecondEntrySerializer):
    interviewed_on = serializers.DateField(required=False, allow_null=True, help_text="Today, unless given.")


class DifferenceSerializer(serializers.Serializer[Any]):
    path = serializers.CharField()
    first = serializers.JSONField(allow_null=True)
    second = serializers.JSONField(allow_null=True)


class DifferencesSerializer(serializers.Serializer[Any]):
    differences = DifferenceSerializer(many=True)


class SettlementSerializer(serializers.Serializer[Any]):
    right = serializers.DictField(child=serializers.CharField(), help_text="`first` or `second`, by each path.")


def _shown(paper: PaperForm, status: int = 200) -> Reply:
    return Reply(PaperFormSerializer(PaperForm.objects.get(pk=paper.pk)).data, status=status)


class PaperForms(Api):
    @lists(PaperFormSerializer, by_team=False)
    def get(self, request: Request, wave_id: int) -> Reply:
        """A wave's paper forms, and how the second entry of each stands."""
        return self.listed(paper_forms_in(self.user, wave_id), PaperFormSerializer)

    @extend_schema(request=FirstEntrySerializer, responses={201: PaperFormSerializer})
    def post(self, request: Request, wave_id: int) -> Reply:
        """Store the first entry of a paper form, as a response."""
        wave_for(self.user, wave_id, COLLECTORS)
        return _shown(
            services.submit_first_entry(wave_id=wave_id, by=self.user, **self.parsed(FirstEntrySerializer)), 201
        )


class SecondEntries(Api):
    @extend_schema(request=SecondEntrySerializer, responses={201: PaperFormSerializer})
    def post(self, request: Request, wave_id: int) -> Reply:
        """Compare a second entry of a paper form with its first."""
        wave_for(self.user, wave_id, COLLECTORS)
        return _shown(
            services.submit_second_entry(wave_id=wave_id, by=self.user, **self.parsed(SecondEntrySerializer)), 201
        )


class Differences(Api):
    @extend_schema(responses=DifferencesSerializer)
    def get(self, request: Request, paper_id: int) -> Reply:
        """The differences between a form's entries that are yet to be settled."""
        found = services.unsettled(paper_to_settle(self.user, paper_id))
        return Reply(DifferencesSerializer({"differences": found}).data)

    @extend_schema(request=SettlementSerializer, responses=PaperFormSerializer)
    def post(self, request: Request, paper_id: int) -> Reply:
        """Settle them all, which corrects the response where the second entry is right."""
        paper_to_settle(self.user, paper_id)
        return _shown(services.settle(paper_id=paper_id, by=self.user, **self.parsed(SettlementSerializer)))


urlpatterns = [
    path("waves/<int:wave_id>/paper-forms/", PaperForms.as_view()),
    path("waves/<int:wave_id>/second-entries/", SecondEntries.as_view()),
    path("paper-forms/<int:paper_id>/differences/", Differences.as_view()),
]
