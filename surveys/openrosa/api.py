from typing import Any

from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.parsers import FormParser, JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from samplewise.accounts.roles import EDITORS
from samplewise.api.views import Api, lists
from surveys.openrosa.access import devices_in, submissions_in
from surveys.openrosa.devices import add_device, address_of, revoke_device, settings_code
from surveys.openrosa.models import Device, Submission
from surveys.openrosa.review import accept_submission, dismiss_submission, xml_of
from surveys.openrosa.xforms import form_for_devices
from surveys.questionnaire.api import FormMedia, media_state
from surveys.questionnaire.media import add_media
from surveys.waves.access import wave_for


class DeviceSerializer(serializers.ModelSerializer[Device]):
    interviewer = serializers.CharField(source="interviewer.username", allow_null=True)
    sent = serializers.IntegerField(help_text="How many submissions it has sent.")
    last_sent = serializers.DateTimeField(allow_null=True)

    class Meta:
        model = Device
        fields = ["id", "name", "interviewer", "mode", "created_at", "revoked_at", "sent", "last_sent"]


class NewDevice(serializers.Serializer[Any]):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(max_length=100)
    interviewer = serializers.CharField(required=False, write_only=True, help_text="A member's user name.")
    mode = serializers.CharField(required=False, write_only=True, max_length=50, help_text="`in person` unless given.")
    url = serializers.URLField(read_only=True, help_text="The OpenRosa base address. It is not shown again.")
    settings = serializers.CharField(read_only=True, help_text="The text of the QR code that sets up ODK Collect.")


class SubmissionSerializer(serializers.ModelSerializer[Submission]):
    class Meta:
        model = Submission
        fields = ["id", "device", "key", "edits", "status", "reason", "response", "revision", "sent_at", "received_at"]


class SubmissionFilter(serializers.Serializer[Any]):
    status = serializers.ChoiceField(Submission.Status.values, required=False)


class Devices(Api):
    parser_classes = [JSONParser, FormParser, MultiPartParser]

    @lists(DeviceSerializer, by_team=False)
    def get(self, request: Request, wave_id: int) -> Response:
        """A wave's devices."""
        return self.listed(devices_in(self.user, wave_id), DeviceSerializer)

    @extend_schema(request=NewDevice, responses={201: NewDevice})
    def post(self, request: Request, wave_id: int) -> Response:
        """Give a phone or tablet an address of its own."""
        wave_for(self.user, wave_id, EDITORS)
        device, secret = add_device(wave_id=wave_id, by=self.user, **self.parsed(NewDevice))
        url = address_of(request, secret)
        made = {"id": device.pk, "name": device.name, "url": url, "settings": settings_code(device, url)}
        return Response(NewDevice(made).data, status=201)


class OneDevice(Api):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, device_id: int) -> Response:
        """Revoke a device's address. What it has sent stays."""
        revoke_device(device_id=device_id, by=self.user)
        return Response(status=204)


class Media(Api):
    parser_classes = [MultiPartParser]

    @extend_schema(responses=FormMedia)
    def get(self, request: Request, wave_id: int) -> Response:
        """The pictures, sounds and films that a wave's questionnaire names."""
        wave = wave_for(self.user, wave_id, EDITORS)
        return media_state(form_for_devices(wave.version_id).media, wave.survey_id)

    @extend_schema(request=FormMedia, responses=FormMedia)
    def post(self, request: Request, wave_id: int) -> Response:
        """Upload some of them, under the names that the questionnaire gives."""
        wave = wave_for(self.user, wave_id, EDITORS)
        named = form_for_devices(wave.version_id).media
        add_media(survey_id=wave.survey_id, by=self.user, named=named, **self.parsed(FormMedia))
        return media_state(named, wave.survey_id)


class Submissions(Api):
    @extend_schema(parameters=[OpenApiParameter("status", enum=Submission.Status.values)])
    @lists(SubmissionSerializer, by_team=False)
    def get(self, request: Request, wave_id: int) -> Response:
        """What devices have sent to a wave. Those with the status `waiting` need review."""
        submissions, asked = submissions_in(self.user, wave_id), SubmissionFilter(data=request.query_params)
        asked.is_valid(raise_exception=True)
        return self.listed(submissions.filter(**asked.validated_data), SubmissionSerializer)


class SubmissionXml(Api):
    @extend_schema(responses={(200, "application/xml"): OpenApiTypes.BINARY})
    def get(self, request: Request, submission_id: int) -> FileResponse:
        """A submission as the device sent it."""
        return xml_of(self.user, submission_id)


class Accept(Api):
    @extend_schema(request=None, responses=SubmissionSerializer)
    def post(self, request: Request, submission_id: int) -> Response:
        """Make a submission a response, or the next revision of the one that it differs from."""
        return Response(SubmissionSerializer(accept_submission(submission_id=submission_id, by=self.user)).data)


class Dismiss(Api):
    @extend_schema(request=None, responses=SubmissionSerializer)
    def post(self, request: Request, submission_id: int) -> Response:
        """Set a submission aside. It can still be accepted later."""
        return Response(SubmissionSerializer(dismiss_submission(submission_id=submission_id, by=self.user)).data)


urlpatterns = [
    path("waves/<int:wave_id>/devices/", Devices.as_view()),
    path("waves/<int:wave_id>/media/", Media.as_view()),
    path("devices/<int:device_id>/", OneDevice.as_view()),
    path("waves/<int:wave_id>/submissions/", Submissions.as_view()),
    path("submissions/<int:submission_id>/xml/", SubmissionXml.as_view()),
    path("submissions/<int:submission_id>/accept/", Accept.as_view()),
    path("submissions/<int:submission_id>/dismiss/", Dismiss.as_view()),
]
