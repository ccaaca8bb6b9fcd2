from typing import Any
from uuid import uuid4

from django.contrib import messages
from django.db import transaction
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from samplewise.accounts.current import PageRequest
from samplewise.accounts.roles import EDITORS
from samplewise.errors import Conflict
from surveys import logic
from surveys.interviews.conductor import Conductor
from surveys.interviews.views import key_in
from surveys.pilots.access import own_pilot, survey_to_pilot
from surveys.pilots.models import Pilot
from surveys.pilots.report import pilot_report
from surveys.pilots.services import clear_pilots, start_pilot
from surveys.questionnaire.access import survey_to_edit


class PilotConductor(Conductor[Pilot]):
    def __init__(self, request: PageRequest, pilot: Pilot) -> None:
        if pilot.edits != pilot.version.edits:
            raise Conflict("The questionnaire has changed since this pilot interview began. Start another.")
        super().__init__(request, pilot.version_id)
        self.pilot, self.survey = pilot, pilot.version.survey

    def sitting(self, *, lock: bool = False) -> Pilot | None:
        unfinished = Pilot.objects.filter(pk=self.pilot.pk, finished=False)
        return (unfinished.select_for_update() if lock else unfinished).first()

    def save(self, sitting: Pilot, interview: logic.Interview) -> None:
        if self.request.POST.get("do", "next") == "next":
            for error in interview.errors.values():
                sitting.rejected[error.question] = sitting.rejected.get(error.question, 0) + 1
        sitting.answers = interview.answers()
        sitting.save()

    @transaction.atomic
    def finish(self) -> logic.Interview | None:
        if not (pilot := self.sitting(lock=True)):
            return None
        interview = logic.Interview(self.form, pilot.state)
        pilot.finished = interview.finish() is not None
        self.save(pilot, interview)
        return None if pilot.finished else interview

    def context(self) -> dict[str, Any]:
        return {"heading": self.survey.name, "badge": "Pilot: not counted"}

    def ended(self) -> HttpResponse:
        messages.success(self.request, "The pilot interview is finished. It is in the pilot report, and in no result.")
        edits = self.pilot.by.role_in(self.survey.team_id) in EDITORS
        return redirect("surveys:pilots" if edits else "surveys:try", self.survey.pk)

    def paused(self) -> HttpResponse:
        messages.success(self.request, "The pilot interview is saved. Until it is finished, it counts as a break-off.")
        return redirect("surveys:try", self.survey.pk)


@never_cache
def report(request: PageRequest, survey_id: int) -> HttpResponse:
    survey = survey_to_edit(request.user, survey_id)
    context: dict[str, Any] = {"survey": survey, "key": uuid4()}
    context["address"] = request.build_absolute_uri(reverse("surveys:try", args=[survey_id]))
    try:
        context["report"] = found = pilot_report(survey_id=survey_id, by=request.user)
    except Conflict as conflict:
        context["obstacle"] = str(conflict)
    else:
        context["slowest"] = max(found.questions, key=lambda row: row.seconds or 0, default=None)
    return render(request, "surveys/pilots/report.html", context)


@never_cache
def try_it(request: PageRequest, survey_id: int) -> HttpResponse:
    survey = survey_to_pilot(request.user, survey_id)
    if request.method == "POST":
        return redirect("surveys:pilot", start_pilot(survey_id=survey_id, by=request.user, key=key_in(request)).pk)
    own = Pilot.objects.filter(version__survey=survey, by=request.user, finished=False, edits=F("version__edits"))
    context = {"survey": survey, "key": uuid4(), "unfinished": own.only("saved_at").order_by("-id")[:20]}
    return render(request, "surveys/pilots/try.html", context)


def one_pilot(request: PageRequest, pilot_id: int) -> HttpResponse:
    return PilotConductor(request, own_pilot(request.user, pilot_id)).reply()


@require_POST
def clear(request: PageRequest, survey_id: int) -> HttpResponse:
    clear_pilots(survey_id=survey_id, by=request.user)
    messages.success(request, "The pilot interviews are deleted.")
    return redirect("surveys:pilots", survey_id)


urlpatterns = [
    path("surveys/<int:survey_id>/pilots/", report, name="pilots"),
    path("surveys/<int:survey_id>/pilots/new/", try_it, name="try"),
    path("surveys/<int:survey_id>/pilots/clear/", clear, name="clear_pilots"),
    path("interviews/pilots/<int:pilot_id>/", one_pilot, name="pilot"),
]
