from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.datasets import services
from analysis.datasets.access import dataset_to_use, datasets_of
from analysis.datasets.models import Dataset
from analysis.datasets.sources.inspections import InspectionsView
from analysis.datasets.sources.standing import is_outdated
from analysis.datasets.sources.waves import WavesView
from analysis.runs.deleting import delete_dataset
from samplewise.accounts.roles import EDITORS
from samplewise.api.views import Api, InTeam, Queued, lists
from samplewise.errors import Conflict
from samplewise.uploads.api import AnyField, TableFile
from samplewise.uploads.services import read_again
from surveys.questionnaire.access import survey_to_edit

_LARGEST_ID = 2**63 - 1


class Named(InTeam[Any]):
    name = serializers.CharField(max_length=200, required=False, help_text="After its source, unless given.")


class NewDataset(TableFile, Named):
    pass


class ReadingOptions(TableFile):
    def get_fields(self) -> dict[str, AnyField]:
        return {name: field for name, field in super().get_fields().items() if name != "file"}


class PastedCells(ReadingOptions, Named):
    cells = serializers.CharField(trim_whitespace=False, help_text="As copied from a spreadsheet, or as CSV.")


class NewSurveyView(Named):
    survey = serializers.IntegerField(min_value=1, max_value=_LARGEST_ID)
    waves = serializers.ListField(child=serializers.IntegerField(), default=list, help_text="Ids. Left out, all.")
    repeat = serializers.CharField(default="", help_text="A repeat's name, for a row for each of its rows.")


class NewInspectionsView(Named):
    rows = serializers.ChoiceField(["lots", "items"], default="lots")
    part = serializers.IntegerField(required=False, help_text="Its id.")
    supplier = serializers.IntegerField(required=False, help_text="Its id.")
    first = serializers.DateField(required=False, help_text="By the day of a lot's verdict, or else of its opening.")
    last = serializers.DateField(required=False)


class NewStep(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(["filter", "derive", "retype", "censored", "waits", "counts"])
    formula = serializers.CharField(required=False, help_text="filter, derive")
    name = serializers.CharField(required=False, help_text="derive: the new column's.")
    column = serializers.CharField(required=False, help_text="retype, censored, waits, counts")
    to = serializers.CharField(required=False, help_text="retype: number, text, date, or `yes or no`.")
    decimal = serializers.CharField(required=False, help_text="retype, censored: point or comma.")
    date_order = serializers.CharField(required=False, help_text="retype: dmy, mdy or ymd.")
    blank_misfits = serializers.BooleanField(required=False, help_text="retype, censored: blank what is no fit.")
    unit = serializers.CharField(required=False, help_text="waits: seconds, minutes (the default), hours or days.")
    period = serializers.CharField(
        required=False, help_text="counts: minute, quarter hour, hour (the default), day, week or month."
    )
    zone = serializers.CharField(required=False, help_text="waits, counts: the log's time zone. Left out, the site's.")
    opens = serializers.CharField(required=False, help_text="waits, counts: such as 08:30.")
    closes = serializers.CharField(required=False, help_text="waits, counts: on the next day if not after `opens`.")
    weekdays = serializers.ListField(child=serializers.IntegerField(), required=False, help_text="From 1 for Monday.")
    gaps = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField()), required=False, help_text="Pairs: from and until."
    )
    start = serializers.CharField(required=False, help_text="waits, counts: when observation began.")
    end = serializers.CharField(required=False, help_text="waits, counts: when it ended.")


class DatasetName(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=200)


class DatasetSerializer(serializers.ModelSerializer[Dataset]):
    ready = serializers.BooleanField(help_text="Whether it has been read and can be analysed.")
    job = serializers.IntegerField(source="latest_job.pk", allow_null=True, help_text="Its latest.")
    columns = serializers.JSONField(help_text="Each one's name, label, kind, blanks, levels and histogram.")
    notes = serializers.ListField(source="upload.notes", default=list, help_text="What the reader did.")
    questions = serializers.ListField(
        source="upload.questions", default=list, help_text="Settle them at `datasets/ID/reading/`."
    )

    class Meta:
        model = Dataset
        fields = [
            *("id", "name", "ready", "job", "rows", "columns", "notes", "questions", "created_at"),
            *("view", "design", "steps", "step_notes", "problem"),
        ]


class DatasetInFull(DatasetSerializer):
    outdated = serializers.SerializerMethodField(help_text="Whether a view's source has moved on.")

    class Meta(DatasetSerializer.Meta):
        fields = [*DatasetSerializer.Meta.fields, "outdated", "first_rows"]

    def get_outdated(self, dataset: Dataset) -> bool:
        return is_outdated(dataset)


def _queued(dataset: Dataset) -> Response:
    return Response({"id": dataset.pk, "job": dataset.latest_job and dataset.latest_job.pk}, status=202)


class Datasets(Api):
    parser_classes = [MultiPartParser]

    @lists(DatasetSerializer)
    def get(self, request: Request) -> Response:
        """A team's data sets."""
        return self.listed(datasets_of(self.user, self.team(EDITORS).pk), DatasetSerializer)

    @extend_schema(request=NewDataset, responses={202: Queued})
    def post(self, request: Request) -> Response:
        """Upload a table. It can be analysed once its job is done."""
        return _queued(services.upload_dataset(team_id=self.team(EDITORS).pk, by=self.user, **self.parsed(NewDataset)))


class Pasted(Api):
    @extend_schema(request=PastedCells, responses={202: Queued})
    def post(self, request: Request) -> Response:
        """Make a data set of cells given as text."""
        return _queued(services.paste_dataset(team_id=self.team(EDITORS).pk, by=self.user, **self.parsed(PastedCells)))


class OfSurvey(Api):
    @extend_schema(request=NewSurveyView, responses={202: Queued})
    def post(self, request: Request) -> Response:
        """Make a view of a survey's waves, with their weights and design."""
        body = self.parsed(NewSurveyView)
        name, team_id = body.pop("name", ""), survey_to_edit(self.user, body["survey"]).team_id
        return _queued(services.view_dataset(team_id=team_id, by=self.user, view=WavesView(**body), name=name))


class OfInspections(Api):
    @extend_schema(request=NewInspectionsView, responses={202: Queued})
    def post(self, request: Request) -> Response:
        """Make a view of lots, or of their items and measurements."""
        team_id, body = self.team(EDITORS).pk, self.parsed(NewInspectionsView)
        name = body.pop("name", "")
        return _queued(services.view_dataset(team_id=team_id, by=self.user, view=InspectionsView(**body), name=name))


class OneDataset(Api):
    @extend_schema(responses=DatasetInFull)
    def get(self, request: Request, dataset_id: int) -> Response:
        """A data set, its columns and its steps."""
        return Response(DatasetInFull(dataset_to_use(self.user, dataset_id)).data)

    @extend_schema(request=DatasetName, responses=DatasetInFull)
    def patch(self, request: Request, dataset_id: int) -> Response:
        """Rename a data set."""
        dataset = services.rename_dataset(dataset_id=dataset_id, by=self.user, **self.parsed(DatasetName))
        return Response(DatasetInFull(dataset).data)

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
        if dataset.upload_id is None:
            raise Conflict(f'The data set "{dataset}" was not read from a file.')
        job = read_again(upload_id=dataset.upload_id, by=self.user, **self.parsed(ReadingOptions))
        return Response({"id": dataset.pk, "job": job.pk}, status=202)


class Refresh(Api):
    @extend_schema(request=None, responses={202: Queued})
    def post(self, request: Request, dataset_id: int) -> Response:
        """Bring a view up to date. Earlier analyses keep the table that they ran on."""
        return _queued(services.refresh_dataset(dataset_id=dataset_id, by=self.user))


class Steps(Api):
    @extend_schema(request=NewStep, responses={202: Queued})
    def post(self, request: Request, dataset_id: int) -> Response:
        """Add a step. If its job fails, the data set stays as it was."""
        dataset_to_use(self.user, dataset_id)
        return _queued(services.add_step(dataset_id=dataset_id, by=self.user, step=self.parsed(NewStep)))


class OneStep(Api):
    @extend_schema(responses={202: Queued})
    def delete(self, request: Request, dataset_id: int, step_id: str) -> Response:
        """Remove a step, and apply the rest again."""
        return _queued(services.remove_step(dataset_id=dataset_id, by=self.user, step_id=step_id))


urlpatterns = [
    path("datasets/", Datasets.as_view()),
    path("datasets/pasted/", Pasted.as_view()),
    path("datasets/of-survey/", OfSurvey.as_view()),
    path("datasets/of-inspections/", OfInspections.as_view()),
    path("datasets/<int:dataset_id>/", OneDataset.as_view()),
    path("datasets/<int:dataset_id>/reading/", Reading.as_view()),
    path("datasets/<int:dataset_id>/refresh/", Refresh.as_view()),
    path("datasets/<int:dataset_id>/steps/", Steps.as_view()),
    path("datasets/<int:dataset_id>/steps/<slug:step_id>/", OneStep.as_view()),
]
