"""Every address of the site. Each app keeps its own in `urls.py` and `api_urls.py`."""

from django.urls import URLPattern, URLResolver, include, path

from samplewise.api.schema import schema
from samplewise.site import ids, refusals, status, views

ids.let_huge_ids_match_nothing()

api: list[URLPattern | URLResolver] = [
    path("", include("samplewise.accounts.api")),
    path("", include("samplewise.audit.api")),
    path("", include("samplewise.documents.api")),
    path("", include("samplewise.jobs.api")),
    path("", include("surveys.api_urls")),
    path("", include("surveys.fieldwork.api_urls")),
    path("", include("qc.api_urls")),
    path("", include("analysis.api_urls")),
    path("status/", status.StatusApi.as_view()),
    path("schema/", schema, name="api_schema"),
    path("docs/", views.api_docs, name="api_docs"),
]

urlpatterns = [
    path("healthz", views.health),
    path("status/", status.status_page, name="status"),
    path("api/v1/", include(api)),
    path("", include("samplewise.accounts.urls")),
    path("audit/", include("samplewise.audit.views")),
    path("exports/", include("samplewise.documents.views")),
    path("jobs/", include("samplewise.jobs.views")),
    path("controls/", include("samplewise.methods.views")),
    path("uploads/", include("samplewise.uploads.views")),
    path("", include("surveys.urls")),
    path("", include("surveys.fieldwork.urls")),
    path("", include("qc.urls")),
    path("", include("analysis.urls")),
]

handler400 = refusals.bad_request
handler403 = refusals.forbidden
handler404 = refusals.not_found
handler500 = refusals.server_error
