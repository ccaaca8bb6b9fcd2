from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import FormParser, JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise.accounts.roles import EDITORS, MEMBERS, READERS
from samplewise.api.views import Api, lists
from surveys.questionnaire.access import survey_to_edit, survey_to_read
from surveys.waves.access import wave_for
from surveys.waves.models import Release, Wave
from surveys.waves.releases import release_wave
from surveys.waves.services import ask_latest_version, open_wave, set_opt_in, set_status


class WaveSerializer(serializers.ModelSerializer[Wave]):
    status = serializers.CharField(read_only=True, help_text="`open` or `closed`.")
    version = serializers.IntegerField(source="version.number", read_only=True, help_text="Of the questionnaire.")
    responses = serializers.IntegerField(source="counted", read_only=True, help_text="Completed and not excluded.")
    standing = serializers.CharField(read_only=True, help_text="`Provisional`, `Released`, `Revision 1` or blank.")
    changed_since_release = serializers.BooleanField(read_only=True)

    class Meta:
        model = Wave
        read_only_fields = ["id", "survey", "starts_on", "ends_on", "continues", "opt_in"]
        fields = ["name", "status", "version", "responses", "standing", "changed_since_release", *read_only_fields]
        validators: list[object] = []


class Recruitment(serializers.Serializer[Wave]):
    opt_in = serializers.BooleanField(help_text="Whether its respondents chose to take part.")


class ReleaseSerializer(serializers.ModelSerializer[Release]):
    name = serializers.CharField(source="__str__", read_only=True)

    class Meta:
        model = Release
        read_only_fields = ["id", "number", "responses", "erased", "created_at"]
        fields = ["name", "reason", *read_only_fields]


class Waves(Api):
    parser_classes = [JSONParser, FormParser, MultiPartParser]

    @lists(WaveSerializer, by_team=False)
    def get(self, request: Request, survey_id: int) -> Response:
        """A survey's waves."""
        waves = Wave.objects.visible().filter(survey=survey_to_read(self.user, survey_id))
        return self.listed(waves.select_related("version").defer("version__definition"), WaveSerializer)

    @extend_schema(request=WaveSerializer, responses={201: WaveSerializer})
    def post(self, request: Request, survey_id: int) -> Response:
        """Publish the draft questionnaire and open a wave."""
        survey_to_edit(self.user, survey_id)
        wave = open_wave(survey_id=survey_id, by=self.user, **self.parsed(WaveSerializer))
        return Response(WaveSerializer(wave).data, status=201)


class OneWave(Api):
    @extend_schema(responses=WaveSerializer)
    def get(self, request: Request, wave_id: int) -> Response:
        """One wave."""
        return Response(WaveSerializer(wave_for(self.user, wave_id, MEMBERS)).data)

    @extend_schema(request=Recruitment, responses=WaveSerializer)
    def patch(self, request: Request, wave_id: int) -> Response:
        """Say whether it is an opt-in sample."""
        wave_for(self.user, wave_id, EDITORS)
        return Response(WaveSerializer(set_opt_in(wave_id=wave_id, by=self.user, **self.parsed(Recruitment))).data)


class Releases(Api):
    @lists(ReleaseSerializer, by_team=False)
    def get(self, request: Request, wave_id: int) -> Response:
        """A wave's release and its revisions."""
        return self.listed(wave_for(self.user, wave_id, READERS).releases.all(), ReleaseSerializer)

    @extend_schema(request=ReleaseSerializer, responses={201: ReleaseSerializer})
    def post(self, request: Request, wave_id: int) -> Response:
        """Close the wave and freeze its figures. After a correction it makes a revision, which needs a reason."""
        wave_for(self.user, wave_id, EDITORS)
        release = release_wave(wave_id=wave_id, by=self.user, **self.parsed(ReleaseSerializer))
        return Response(ReleaseSerializer(release).data, status=201)


class Close(Api):
    @extend_schema(request=None, responses=WaveSerializer)
    def post(self, request: Request, wave_id: int) -> Response:
        """Take no more responses."""
        return Response(WaveSerializer(set_status(wave_id=wave_id, by=self.user, status=Wave.Status.CLOSED)).data)


class Reopen(Api):
    @extend_schema(request=None, responses=WaveSerializer)
    def post(self, request: Request, wave_id: int) -> Response:
        """Take responses again."""
        return Response(WaveSerializer(set_status(wave_id=wave_id, by=self.user, status=Wave.Status.OPEN)).data)


class Publish(Api):
    @extend_schema(request=None, responses=WaveSerializer)
    def post(self, request: Request, wave_id: int) -> Response:
        """Publish the draft questionnaire, and ask it in this wave from now on."""
        return Response(WaveSerializer(ask_latest_version(wave_id=wave_id, by=self.user)).data)


urlpatterns = [
    path("surveys/<int:survey_id>/waves/", Waves.as_view()),
    path("waves/<int:wave_id>/", OneWave.as_view()),
    path("waves/<int:wave_id>/releases/", Releases.as_view()),
    path("waves/<int:wave_id>/close/", Close.as_view()),
    path("waves/<int:wave_id>/reopen/", Reopen.as_view()),
    path("waves/<int:wave_id>/publish/", Publish.as_view()),
]
