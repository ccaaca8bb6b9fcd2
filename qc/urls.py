from django.urls import include, path

urlpatterns = [
    path("lots/", include("qc.lots.urls")),
    path("plans/", include("qc.plans.views")),
]
