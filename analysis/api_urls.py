from django.urls import include, path

urlpatterns = [
    path("", include("analysis.dashboards.api")),
    path("", include("analysis.reports.api")),
    path("", include("analysis.datasets.api")),
    path("", include("analysis.runs.api")),
]
