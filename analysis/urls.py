from django.urls import include, path

from analysis.dashboards.views import home

urlpatterns = [
    path("", home, name="home"),
    path("datasets/", include("analysis.datasets.views")),
    path("analyses/", include("analysis.runs.views")),
    path("methods/", include("analysis.runs.catalog_views")),
]
