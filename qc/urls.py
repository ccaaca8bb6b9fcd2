from django.urls import include, path

urlpatterns = [
    path("", include("qc.catalog.views")),
    path("lots/", include("qc.lots.urls")),
    path("plans/", include("qc.plans.views")),
]
