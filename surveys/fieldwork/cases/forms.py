from typing import Any

from django import forms

from surveys.fieldwork.cases.models import Attempt
from surveys.fieldwork.samples.models import Selection
from surveys.waves.access import interviewers_in
from surveys.waves.models import Wave


class AssignForm(forms.Form):
    taken_from = forms.ChoiceField(label="Open cases of", required=False)
    stratum = forms.ChoiceField(label="In the stratum", required=False)
    interviewers = forms.MultipleChoiceField(label="Go to", widget=forms.CheckboxSelectMultiple)

    def __init__(self, data: Any, *, wave: Wave) -> None:
        super().__init__(data)
        sample = Selection.objects.filter(sample__wave=wave)
        strata = sample.exclude(stratum="").values_list("stratum", "stratum").distinct().order_by("stratum")
        holders = sample.exclude(interviewer=None).values_list("interviewer__username", flat=True).distinct()
        people = {user.username: str(user) for user in interviewers_in(wave.survey.team_id)}
        choices = {
            "taken_from": [("", "Nobody yet"), *((name, people.get(name, name)) for name in holders)],
            "stratum": [("", "Any"), *strata],
            "interviewers": list(people.items()),
        }
        for name, listed in choices.items():
            self.fields[name].choices = listed  # type: ignore[attr-defined]


class AttemptForm(forms.Form):
    key = forms.UUIDField(widget=forms.HiddenInput)
    outcome = forms.ChoiceField(label="What happened?", choices=Attempt.Outcome.choices, widget=forms.RadioSelect)
    call_back_at = forms.DateTimeField(
        label="Call back at", required=False, widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
    )
    note = forms.CharField(required=False, max_length=2000, widget=forms.Textarea({"rows": 2}))


class ContactForm(forms.Form):
    name = forms.CharField(required=False, max_length=300)
    email = forms.EmailField(label="E-mail", required=False)
    phone = forms.CharField(required=False, max_length=100)
    address = forms.CharField(required=False, max_length=1000)
    language = forms.CharField(required=False, max_length=100, help_text="Such as Spanish or es.")


class InterviewForm(forms.Form):
    key = forms.UUIDField()
    mode = forms.ChoiceField(choices=[("phone", "phone"), ("in person", "in person")])
