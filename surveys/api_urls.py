from django.urls import include, path

urlpatterns = [
    path("", include("surveys.attachments.api")),
    path("", include("surveys.openrosa.api")),
    path("", include("surveys.wave_imports.api")),
    path("", include("surveys.exports.api")),
    path("", include("surveys.questionnaire.api")),
    path("", include("surveys.designer.api")),
    path("", include("surveys.waves.api")),
    path("", include("surveys.interviews.api")),
    path("", include("surveys.links.api")),
    path("", include("surveys.paper.api")),
    path("", include("surveys.pilots.api")),
    path("", include("surveys.imports.api")),
    path("", include("surveys.trends.api")),
    path("", include("surveys.trends.edit_api")),
    path("", include("surveys.trends.changed_api")),
    path("", include("surveys.trends.tables.api")),
    path("", include("surveys.weighting.api")),
]
