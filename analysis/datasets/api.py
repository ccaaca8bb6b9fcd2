from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.datasets.access import dataset_to_use, datasets_of
from analysis.datasets.models import Dataset
from analysis.datasets.services import rename_dataset, upload_dataset
from analysis.runs.deleting import delete_dataset
from samplewise.accounts.roles import EDITORS
from samplewise.api.views import Api, InTeam, Queued, lists
from samplewise.uploads.api import AnyField, TableFile
from samplewise.uploads.services import read_again


class NewDataset(TableFile, InTeam[Any]):
    name = serializers.CharField(max_length=200, required=False, help_text="The file's name, unless given.")


class ReadingOptions(TableFile):
    def get_fields(self) -> dict[str, AnyField]:
        return {name: field for name, field in super().get_fields().items() if name != "file"}


class DatasetName(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=200)


class DatasetSerializer(serializers.ModelSerializer[Dataset]):
    ready = serializers.BooleanField(source="upload.ready", help_text="Whether it has been read and can be analysed.")
    job = serializers.IntegerField(source="job_id", allow_null=True, help_text="Its latest reading.")
    rows = serializers.IntegerField(source="upload.rows")
    columns = serializers.JSONField(source="upload.columns", help_text="Each one's name, label, kind, blanks, levels.")
    notes = serializers.JSONField(source="upload.notes", help_text="What the reader did.")
    questions = serializers.JSONField(source="upload.questions", help_text="Settle them at `datasets/ID/reading/`.")

    class Meta:
        model = Dataset
        fields = ["id", "name", "ready", "job", "rows", "columns", "notes", "questions", "created_at"]


class Datasets(Api):
    parser_classes = [MultiPartParser]

    @lists(DatasetSerializer)
    def get(self, request: Request) -> Response:
        """A team's data sets."""
        return self.listed(datasets_of(self.user, self.team(EDITORS).pk), DatasetSerializer)

    @extend_schema(request=NewDataset, responses={202: Queued})
    def post(self, request: Request) -> Response:
        """Upload a table. It can be analysed once its job is done."""
        dataset = upload_dataset(team_id=self.team(EDITORS).pk, by=self.user, **self.parsed(NewDataset))
        return Response(Queued(dataset).data, status=202)


class OneDataset(Api):
    @extend_schema(responses=DatasetSerializer)
    def get(self, request: Request, dataset_id: int) -> Response:
        """A data set and its columns."""
        return Response(DatasetSerializer(dataset_to_use(self.user, dataset_id)).data)

    @extend_schema(request=DatasetName, responses=DatasetSerializer)
    def patch(self, request: Request, dataset_id: int) -> Response:
        """Rename a data set."""
        dataset = rename_dataset(dataset_id=dataset_id, by=self.user, **self.parsed(DatasetName))
        return Response(DatasetSerializer(dataset).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, dataset_id: int) -> Response:
        """Delete a data set and its analyses."""
        delete_dataset(dataset_id=dataset_id, by=self.user)
        return Response(status=204)


class Reading(Api):
    @extend_schema(request=ReadingOptions, responses={202: Queued})
    def post(self, request: Request, dataset_id: int) -> Response:
        """Read the file again with these options. Earlier analyses keep the table that they ran on."""
        dataset = dataset_to_use(self.user, dataset_id)
        job = read_again(upload_id=dataset.upload_id, by=self.user, **self.parsed(ReadingOptions))
        return Response({"id": dataset.pk, "job": job.pk}, status=202)


urlpatterns = [
    path("datasets/", Datasets.as_view()),
    path("datasets/<int:dataset_id>/", OneDataset.as_view()),
    path("datasets/<int:dataset_id>/reading/", Reading.as_view()),
]
