from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from samplewise.api.views import Api
from samplewise.documents.exports import file_of


class ExportFile(Api):
    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, export_id: int) -> FileResponse:
        """An export's file, once its job is done. It is kept for a week."""
        return file_of(self.user, export_id)


urlpatterns = [path("exports/<int:export_id>/", ExportFile.as_view())]
