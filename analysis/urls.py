from django.urls import path

from analysis.dashboards.views import home

urlpatterns = [
    path("", home, name="home"),
]
