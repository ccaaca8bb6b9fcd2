from typing import Any

from django import forms

from surveys.fieldwork.invitations import reminders
from surveys.fieldwork.invitations.models import Mailing, Message
from surveys.questionnaire.engine import form_of
from surveys.waves.models import Wave

_INVITATION = (
    "Hello {name},\n\nWe would like to hear your views. Please answer at your own link:\n\n{link}\n\nThank you."
)
_REMINDER = "Hello {name},\n\nThere is still time to give us your views, at your own link:\n\n{link}\n\nThank you."


class ProviderLinkForm(forms.Form):
    name = forms.CharField(max_length=60, help_text="Such as the provider’s. Only your team sees it.")
    id_parameter = forms.CharField(
        label="The provider’s id is called", max_length=40,
        help_text="Such as pid. Each id can answer once.",
    )  # fmt: skip
    on_complete = forms.CharField(
        label="On a complete, go to", max_length=1000, required=False, help_text="Put {id} where their id belongs."
    )
    on_screen_out = forms.CharField(label="On a screen-out, go to", max_length=1000, required=False)
    on_quota_full = forms.CharField(label="On a full quota, go to", max_length=1000, required=False)


class MessageForm(forms.Form):
    """A subject and a message, and the same again for each further language of the wave's questionnaire."""

    def __init__(self, data: Any, *, wave: Wave, like: Message, **initial: object) -> None:
        super().__init__(data, initial=initial)
        self._languages = form_of(wave.version_id).languages[1:]
        self._add(like.texts, "", "", "Each gets their own {name} and {link}.")
        for at, each in enumerate(self._languages):
            to_whom = f"For those whose contact details say {each.label}. Left blank, they get the first message."
            self._add(like.translations.get(each.name, {}), f"_{at}", f" in {each.label}", to_whom)

    def _add(self, texts: dict[str, Any], suffix: str, language: str, help_text: str) -> None:
        self.fields[f"subject{suffix}"] = forms.CharField(
            label=f"Subject{language}", max_length=200, required=not suffix, initial=texts.get("subject")
        )
        self.fields[f"body{suffix}"] = forms.CharField(
            label=f"Message{language}", max_length=20_000, required=not suffix, initial=texts.get("body"),
            widget=forms.Textarea({"rows": 8, "dir": "auto"}), help_text=help_text,
        )  # fmt: skip

    @property
    def given(self) -> dict[str, Any]:
        data, translations = dict(self.cleaned_data), {}
        for at, each in enumerate(self._languages):
            texts = {part: data.pop(f"{part}_{at}") for part in ("subject", "body")}
            if any(texts.values()):
                translations[each.name] = texts
        return data | {"translations": translations}


class MailingForm(MessageForm):
    key = forms.UUIDField(widget=forms.HiddenInput)


class ScheduleForm(MessageForm):
    after_days = forms.IntegerField(label="Days after their last message", min_value=1, max_value=reminders.MOST_DAYS)
    most = forms.IntegerField(
        label="Reminders to each person, at most", min_value=1, max_value=reminders.MOST_REMINDERS,
        help_text="Those that you send by hand count too.",
    )  # fmt: skip


def last_message(wave: Wave, *, reminder: bool) -> Message:
    """The survey's latest of that kind, so that a panel's mail is written and translated once."""
    sent = Mailing.objects.filter(wave__survey=wave.survey_id, reminder=reminder).order_by("pk").last()
    subject = f"{'Reminder' if reminder else 'Invitation'}: {wave.survey.name[:180]}"
    return sent or Mailing(subject=subject, body=_REMINDER if reminder else _INVITATION)
