from django.urls import include, path

urlpatterns = [
    path("", include("qc.catalog.views")),
    path("lots/", include("qc.lots.urls")),
    path("plans/", include("qc.plans.views")),
    path("alerts/", include("qc.trends.alerts.views")),
    path("scorecards/", include("qc.trends.scorecards.views")),
    path("studies/", include("qc.trends.studies.views")),
]
