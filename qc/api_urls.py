from django.urls import include, path

urlpatterns = [
    path("", include("qc.catalog.api")),
    path("", include("qc.exports.api")),
    path("", include("qc.imports.api")),
    path("", include("qc.lots.api.items")),
    path("", include("qc.lots.api.lots")),
    path("", include("qc.plans.api")),
    path("", include("qc.trends.alerts.api")),
    path("", include("qc.trends.scorecards.api")),
    path("", include("qc.trends.studies.api")),
]
