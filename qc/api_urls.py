from django.urls import include, path

urlpatterns = [
    path("", include("qc.lots.api.items")),
    path("", include("qc.lots.api.lots")),
    path("", include("qc.plans.api")),
]
