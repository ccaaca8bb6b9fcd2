from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from samplewise.accounts.current import PageRequest
from samplewise.accounts.roles import COLLECTORS, EDITORS
from samplewise.ui.forms import described, errors_on, posted
from samplewise.ui.paging import page_of
from surveys import logic
from surveys.interviews.conductor import Conductor
from surveys.interviews.record import lines_of, questions_by_name
from surveys.paper import services
from surveys.paper.access import paper_forms_in, paper_to_settle, second_entry_to_use
from surveys.paper.differences import Difference
from surveys.paper.models import SecondEntry
from surveys.questionnaire.models import Question
from surveys.waves.access import wave_for


class EntryForm(forms.Form):
    number = forms.CharField(
        label="Form number",
        max_length=50,
        help_text="As written on the paper.",
        widget=forms.TextInput({"autofocus": True, "autocomplete": "off"}),
    )
    interviewed_on = forms.DateField(
        label="Day of the interview",
        required=False,
        help_text="Today, unless you give another. The form's date rules count from it.",
        widget=forms.DateInput({"type": "date"}),
    )
    entry = forms.ChoiceField(
        choices=[("first", "First entry"), ("second", "Second entry, as a blind check")], widget=forms.RadioSelect
    )


class SettleForm(forms.Form):
    revision = forms.IntegerField(widget=forms.HiddenInput)

    def add_difference(self, difference: Difference, questions: dict[str, Question]) -> None:
        name, choices = difference.name, []
        for side, answer in (("first", difference.first), ("second", difference.second)):
            lines = list(lines_of({name: answer if name in questions else answer or []}, questions))
            said = "; ".join(line.answer if name in questions else f"{line.question} {line.answer}" for line in lines)
            choices.append((side, described(said or "No answer", f"{side.capitalize()} entry")))
        label = (questions[name].label or name) if name in questions else f"The rows of {name}"
        self.fields[f"right:{difference.path}"] = forms.ChoiceField(
            label=difference.row + label, choices=choices, widget=forms.RadioSelect
        )


class SecondEntryConductor(Conductor[SecondEntry]):
    on_paper = True

    def __init__(self, request: PageRequest, entry: SecondEntry) -> None:
        super().__init__(request, entry.paper.response.version_id)
        self.entry, self.paper = entry, entry.paper

    def sitting(self, *, lock: bool = False) -> SecondEntry | None:
        unfinished = SecondEntry.objects.filter(pk=self.entry.pk, status=SecondEntry.Status.TYPING)
        return (unfinished.select_for_update() if lock else unfinished).first()

    @transaction.atomic
    def finish(self) -> logic.Interview | None:
        if entry := self.sitting(lock=True):
            interview = logic.Interview(self.form, entry.state)
            if (answers := interview.finish()) is None:
                entry.save()
                return interview
            services.compare(entry, answers)
        return None

    def context(self) -> dict[str, Any]:
        return {
            "heading": f"{self.paper.wave.survey.name} · {self.paper}",
            "badge": "Second entry",
            "discard_url": reverse("surveys:discard_second_entry", args=[self.entry.pk]),
        }

    def ended(self) -> HttpResponse:
        self.entry.refresh_from_db()
        differs = self.entry.status == SecondEntry.Status.DIFFERS
        outcome = "They differ, so keep the paper for an editor to settle." if differs else "Nothing is left to settle."
        messages.success(self.request, f"{self.paper} has both its entries. {outcome}")
        return redirect("surveys:paper", self.paper.wave_id)

    def paused(self) -> HttpResponse:
        messages.success(self.request, f"{self.paper} is saved. Type its number again to go on.")
        return redirect("surveys:paper", self.paper.wave_id)


@never_cache
def desk(request: PageRequest, wave_id: int) -> HttpResponse:
    """A typist goes through a pile, so the kind of entry stays as it was last chosen."""
    by, wave = request.user, wave_for(request.user, wave_id, COLLECTORS)
    form = EntryForm(posted(request), initial={"entry": request.session.get("paper_entry", "first")})
    if form.is_valid():
        number, day = form.cleaned_data["number"], form.cleaned_data["interviewed_on"]
        request.session["paper_entry"] = form.cleaned_data["entry"]
        with errors_on(form):
            if form.cleaned_data["entry"] == "second":
                entry = services.start_second_entry(wave_id=wave_id, by=by, number=number)
                return redirect("surveys:second_entry", entry.pk)
            paper = services.start_first_entry(wave_id=wave_id, by=by, number=number, interviewed_on=day)
            return redirect("surveys:response", paper.response_id)
    context: dict[str, Any] = {"wave": wave, "survey": wave.survey, "form": form}
    if by.role_in(wave.survey.team_id) in EDITORS:
        papers = paper_forms_in(by, wave_id)
        differing = papers.filter(second__status=SecondEntry.Status.DIFFERS)
        context |= {
            "differing": differing.count(),
            "page": page_of(request, differing if "differ" in request.GET else papers),
        }
    return render(request, "surveys/paper/desk.html", context)


def second_entry(request: PageRequest, entry_id: int) -> HttpResponse:
    return SecondEntryConductor(request, second_entry_to_use(request.user, entry_id)).reply()


@require_POST
def discard(request: PageRequest, entry_id: int) -> HttpResponse:
    paper = services.discard_second_entry(entry_id=entry_id, by=request.user)
    messages.success(request, f"The second entry of {paper} was discarded.")
    return redirect("surveys:paper", paper.wave_id)


@never_cache
def settle(request: PageRequest, paper_id: int) -> HttpResponse:
    paper = paper_to_settle(request.user, paper_id)
    form = SettleForm(posted(request), initial={"revision": paper.response.revision})
    found, questions = services.unsettled(paper), questions_by_name(paper.response.version_id)
    for difference in found:
        form.add_difference(difference, questions)
    if form.is_valid():
        with errors_on(form):
            right = {each.path: form.cleaned_data[f"right:{each.path}"] for each in found}
            services.settle(paper_id=paper_id, by=request.user, right=right, revision=form.cleaned_data["revision"])
            messages.success(request, f"{paper} is settled.")
            return redirect("surveys:paper", paper.wave_id)
    return render(request, "surveys/paper/settle.html", {"paper": paper, "form": form, "found": len(found)})


urlpatterns = [
    path("surveys/waves/<int:wave_id>/paper/", desk, name="paper"),
    path("surveys/paper/<int:paper_id>/settle/", settle, name="settle"),
    path("interviews/second-entries/<int:entry_id>/", second_entry, name="second_entry"),
    path("interviews/second-entries/<int:entry_id>/discard/", discard, name="discard_second_entry"),
]
