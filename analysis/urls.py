from django.urls import include, path

from analysis.dashboards.home import home

urlpatterns = [
    path("", home, name="home"),
    path("dashboards/", include("analysis.dashboards.views")),
    path("shared/", include("analysis.dashboards.shared")),
    path("", include("analysis.reports.views")),
    path("datasets/", include("analysis.datasets.views")),
    path("analyses/", include("analysis.runs.views")),
    path("methods/", include("analysis.runs.catalog_views")),
]
