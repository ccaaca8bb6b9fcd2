from django.urls import include, path

urlpatterns = [
    path("", include("analysis.datasets.api")),
    path("", include("analysis.runs.api")),
]
