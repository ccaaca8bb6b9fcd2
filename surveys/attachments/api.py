from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response as Reply

from samplewise.api.views import Api, lists
from surveys.attachments.access import attachment_to_read
from surveys.attachments.models import Attachment
from surveys.attachments.views import reply_with
from surveys.interviews.access import response_to_use


class AttachmentSerializer(serializers.ModelSerializer[Attachment]):
    sha256 = serializers.CharField(source="digest")

    class Meta:
        model = Attachment
        fields = ["id", "name", "size", "sha256", "created_at"]


class Attachments(Api):
    @lists(AttachmentSerializer, by_team=False)
    def get(self, request: Request, response_id: int) -> Reply:
        """The files that a response's answers name. Of two with one name, the newer is in force."""
        return self.listed(response_to_use(self.user, response_id).attachments.all(), AttachmentSerializer)


class AttachmentFile(Api):
    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, attachment_id: int) -> FileResponse:
        """One of a response's files."""
        return reply_with(attachment_to_read(self.user, attachment_id))


urlpatterns = [
    path("responses/<int:response_id>/attachments/", Attachments.as_view()),
    path("attachments/<int:attachment_id>/", AttachmentFile.as_view()),
]
