from django.urls import path

from surveys.fieldwork.cases import views as cases
from surveys.fieldwork.coding import views as coding
from surveys.fieldwork.erasing import views as erasing
from surveys.fieldwork.invitations import doors
from surveys.fieldwork.invitations import views as links
from surveys.fieldwork.progress import views as progress
from surveys.fieldwork.quotas import views as quotas
from surveys.fieldwork.review import views as review
from surveys.fieldwork.samples import views as samples

_WAVE = "surveys/waves/<int:wave_id>/fieldwork/"

app_name = "fieldwork"
urlpatterns = [
    path("planner/", progress.planner, name="planner"),
    path(_WAVE, progress.progress, name="progress"),
    path(f"{_WAVE}sample/", samples.sample, name="sample"),
    path(f"{_WAVE}sample/<int:frame_id>/", samples.draw, name="draw"),
    path(f"{_WAVE}panel/", samples.panel, name="panel"),
    path(f"{_WAVE}cases/", cases.case_list, name="cases"),
    path(f"{_WAVE}rates/", cases.response_rates, name="rates"),
    path(f"{_WAVE}invitations/", links.invitations, name="invitations"),
    path(f"{_WAVE}invitations/export/", links.export, name="export_links"),
    path(f"{_WAVE}invitations/invite/", links.compose, {"reminder": False}, name="invite"),
    path(f"{_WAVE}invitations/remind/", links.compose, {"reminder": True}, name="remind"),
    path(f"{_WAVE}invitations/schedule/", links.schedule, name="schedule_reminders"),
    path(f"{_WAVE}invitations/stop/", links.stop, name="stop_reminders"),
    path(f"{_WAVE}quotas/", quotas.quotas, name="quotas"),
    path(f"{_WAVE}review/", review.review, name="review"),
    path(f"{_WAVE}erase/", erasing.find, name="find_person"),
    path(f"{_WAVE}coding/", coding.coding, name="coding"),
    path("surveys/provider-links/<int:link_id>/withdraw/", links.withdraw, name="withdraw"),
    path("surveys/quotas/<int:quota_id>/", quotas.change, name="quota"),
    path("surveys/responses/<int:response_id>/review/", review.decide, name="decide"),
    path("surveys/responses/<int:response_id>/erase/", erasing.erase_response, name="erase_response"),
    path("surveys/erasures/<int:erasure_id>/", erasing.erasure, name="erasure"),
    path("cases/", cases.worklist, name="worklist"),
    path("cases/<int:case_id>/", cases.one_case, name="case"),
    path("cases/<int:case_id>/interview/", cases.interview, name="interview"),
    path("cases/<int:case_id>/contact/", cases.contact, name="contact"),
    path("cases/<int:case_id>/erase/", erasing.erase_case, name="erase_case"),
    path("p/<int:case_id>/<slug:secret>/", doors.personal, name="personal_link"),
    path("o/<int:link_id>/<slug:secret>/", doors.provider, name="provider_link"),
]
