from django.urls import path

from surveys.interviews import correcting, media, respondents

urlpatterns = [
    path("answer/<int:response_id>/<slug:secret>/", respondents.answer, name="answer"),
    path("shown/<int:file_id>/<slug:secret>/", media.show, name="shown_media"),
    path("interviews/<int:response_id>/correct/", correcting.correct, name="correct"),
]
