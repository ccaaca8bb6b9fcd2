"""These lie under a survey's `questionnaire/`."""

from django.urls import path

from surveys.designer.views import designing, files, publishing, translating, trying

urlpatterns = [
    path("", designing.designer, name="questionnaire"),
    path("panes/", designing.panes, name="designer_panes"),
    path("condition/", designing.condition, name="designer_condition"),
    path("edits/", designing.edit, name="designer_edit"),
    path("try/", trying.try_out, name="designer_try"),
    path("translations/", translating.translations, name="translations"),
    path("files/", files.files, name="questionnaire_files"),
    path("review/", publishing.review_page, name="review"),
    path("versions/", publishing.versions, name="versions"),
    path("versions/<str:version>/codebook/", publishing.codebook, name="codebook"),
    path("versions/<str:version>/files/<str:name>", files.take_away, name="questionnaire_file"),
]
