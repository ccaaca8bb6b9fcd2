from django.urls import path

from surveys.interviews import correcting, respondents

urlpatterns = [
    path("answer/<int:response_id>/<slug:secret>/", respondents.answer, name="answer"),
    path("interviews/<int:response_id>/correct/", correcting.correct, name="correct"),
]
