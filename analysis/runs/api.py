from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

import samplestats
from analysis.datasets.access import dataset_to_use
from analysis.runs import access
from analysis.runs.comparing.api import Compared
from analysis.runs.deleting import delete_run
from analysis.runs.repeating import data_download, equivalents
from analysis.runs.serializers import AnalysisInFull, AnalysisSerializer, MethodSerializer, NewAnalysis
from analysis.runs.services import known_method, repeat_run, run_on_latest, start_example, start_run
from analysis.runs.sheets import api as sheets
from samplewise.accounts.roles import EDITORS, READERS
from samplewise.api.views import Api, InTeam, Queued, lists
from samplewise.methods.results import table_download


class Analyses(Api):
    @lists(AnalysisSerializer)
    def get(self, request: Request) -> Response:
        """A team's analyses."""
        return self.listed(access.runs_of(self.user, self.team(READERS).pk), AnalysisSerializer)

    @extend_schema(request=NewAnalysis, responses={202: Queued})
    def post(self, request: Request) -> Response:
        """Run a method. Bad parameters are refused at once, and a data set that is not ready with 409."""
        body = self.parsed(NewAnalysis)
        dataset_id = body.pop("dataset")
        # A data set settles the team.
        team_id = self.team(EDITORS).pk if dataset_id is None else dataset_to_use(self.user, dataset_id).team_id
        method = known_method(body.pop("method"))
        run = start_run(team_id=team_id, by=self.user, method=method, dataset_id=dataset_id, **body)
        return Response(Queued(run).data, status=202)


class OneAnalysis(Api):
    @extend_schema(responses=AnalysisInFull)
    def get(self, request: Request, analysis_id: int) -> Response:
        """An analysis, with its result once it is done."""
        run = access.run_to_read(self.user, analysis_id)
        result = access.result_for(self.user, run)
        settings = {"params": run.params, **equivalents(run)} if access.sees_rows(self.user, run.team_id) else {}
        about = AnalysisSerializer(run, context={"request": request}).data
        return Response({**about, **settings, "result": result and result.to_dict()})

    @extend_schema(responses={204: None})
    def delete(self, request: Request, analysis_id: int) -> Response:
        """Delete an analysis."""
        delete_run(run_id=analysis_id, by=self.user)
        return Response(status=204)


class Charts(Api):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, analysis_id: int) -> Response:
        """The result's charts by name, in Vega-Lite."""
        return Response(access.finished_result(self.user, analysis_id, in_full=False).shown_charts())


class OneTable(Api):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, analysis_id: int, table: str) -> FileResponse:
        """One of the result's tables, as CSV."""
        return table_download(access.finished_result(self.user, analysis_id), table)


class Data(Api):
    @extend_schema(responses={(200, "application/vnd.apache.parquet"): OpenApiTypes.BINARY})
    def get(self, request: Request, analysis_id: int) -> FileResponse:
        """The table that the analysis ran on, as Parquet."""
        return data_download(access.run_to_edit(self.user, analysis_id))


class Repeat(Api):
    @extend_schema(request=None, responses={202: Queued})
    def post(self, request: Request, analysis_id: int) -> Response:
        """Run it again, with the same table, parameters and seed."""
        return Response(Queued(repeat_run(run_id=analysis_id, by=self.user)).data, status=202)


class OnLatest(Api):
    @extend_schema(request=None, responses={202: Queued})
    def post(self, request: Request, analysis_id: int) -> Response:
        """Run it on the data set as it is now. A view is brought up to date first."""
        return Response(Queued(run_on_latest(run_id=analysis_id, by=self.user)).data, status=202)


class Methods(Api):
    @lists(MethodSerializer, by_team=False)
    def get(self, request: Request) -> Response:
        """Every method, on one page."""
        return Response({"results": [MethodSerializer(each).data for each in samplestats.all_methods()], "next": None})


class OneMethod(Api):
    @extend_schema(responses=MethodSerializer)
    def get(self, request: Request, name: str) -> Response:
        """A method and its parameters."""
        return Response(MethodSerializer(access.method_named(name)).data)


class Example(Api):
    @extend_schema(request=InTeam, responses={202: Queued})
    def post(self, request: Request, name: str) -> Response:
        """Run the method's example, on simulated data."""
        run = start_example(team_id=self.team(EDITORS).pk, by=self.user, method=access.method_named(name))
        return Response(Queued(run).data, status=202)


urlpatterns = [
    path("analyses/", Analyses.as_view()),
    path("analyses/<int:analysis_id>/", OneAnalysis.as_view()),
    path("analyses/<int:analysis_id>/charts/", Charts.as_view()),
    path("analyses/<int:analysis_id>/tables/<str:table>/", OneTable.as_view()),
    path("analyses/<int:analysis_id>/data/", Data.as_view()),
    path("analyses/<int:analysis_id>/repeat/", Repeat.as_view()),
    path("analyses/<int:analysis_id>/latest/", OnLatest.as_view()),
    path("analyses/<int:analysis_id>/comparison/", Compared.as_view()),
    path("analyses/<int:analysis_id>/sheet/", sheets.RunSheet.as_view()),
    path("analyses/<int:analysis_id>/sheet/file/", sheets.RunSheetUpload.as_view()),
    path("analyses/<int:analysis_id>/sheet/file/<slug:kind>/", sheets.RunSheetDownload.as_view()),
    path("analyses/<int:analysis_id>/sheet/analysis/", sheets.RunSheetAnalysis.as_view()),
    path("methods/", Methods.as_view()),
    path("methods/<slug:name>/", OneMethod.as_view()),
    path("methods/<slug:name>/example/", Example.as_view()),
]
