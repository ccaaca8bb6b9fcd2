from django.urls import include, path

from surveys.attachments import views as attachments
from surveys.exports import views as exports
from surveys.fieldwork import opening
from surveys.imports import views as imports
from surveys.interviews import views as interviews
from surveys.questionnaire import views as questionnaire
from surveys.trends import views as trends
from surveys.waves import views as waves
from surveys.waves.models import Wave

app_name = "surveys"
urlpatterns = [
    path("surveys/", questionnaire.survey_list, name="list"),
    path("surveys/attachments/<int:attachment_id>/", attachments.file, name="attachment"),
    path("", include("surveys.openrosa.views")),
    path("", include("surveys.wave_imports.views")),
    path("surveys/<int:survey_id>/exports/", exports.new_export, name="export"),
    path("surveys/<int:survey_id>/contact-questions/", exports.contact_questions, name="contact_questions"),
    path("surveys/new/", questionnaire.new_survey, name="new"),
    path("surveys/<int:survey_id>/", trends.overview, name="survey"),
    path("surveys/<int:survey_id>/settings/", questionnaire.settings, name="settings"),
    path("surveys/<int:survey_id>/questionnaire/", include("surveys.designer.urls")),
    path("surveys/<int:survey_id>/trend/", trends.trend, name="trend"),
    path("surveys/<int:survey_id>/imports/", imports.new_import, name="imports"),
    path("surveys/imports/<int:import_id>/", imports.one_import, name="import"),
    path("surveys/<int:survey_id>/waves/new/", opening.new_wave, name="new_wave"),
    path("", include("surveys.trends.urls")),
    path("surveys/waves/<int:wave_id>/close/", waves.change_status, {"status": Wave.Status.CLOSED}, name="close"),
    path("surveys/waves/<int:wave_id>/reopen/", waves.change_status, {"status": Wave.Status.OPEN}, name="reopen"),
    path("surveys/waves/<int:wave_id>/publish/", waves.publish, name="publish"),
    path("surveys/waves/<int:wave_id>/responses/", interviews.response_list, name="responses"),
    path("", include("surveys.interviews.urls")),
    path("", include("surveys.links.views")),
    path("", include("surveys.paper.views")),
    path("", include("surveys.pilots.views")),
    path("interviews/", interviews.worklist, name="worklist"),
    path("interviews/start/<int:wave_id>/", interviews.start, name="start"),
    path("interviews/<int:response_id>/", interviews.one_response, name="response"),
    path("interviews/<int:response_id>/discard/", interviews.discard, name="discard"),
]
