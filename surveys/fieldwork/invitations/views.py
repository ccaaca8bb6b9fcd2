from uuid import uuid4

from django import forms
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from samplewise import mail
from samplewise.accounts.current import PageRequest
from samplewise.accounts.roles import EDITORS
from samplewise.documents.replies import download
from samplewise.ui.forms import errors_on, posted
from surveys.fieldwork.invitations import mailings, reminders, services
from surveys.fieldwork.invitations.addresses import provider_path
from surveys.fieldwork.invitations.models import ReminderPlan
from surveys.waves.access import wave_for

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
    subject = forms.CharField(max_length=200)
    body = forms.CharField(
        label="Message", max_length=20_000, widget=forms.Textarea({"rows": 9}),
        help_text="Each gets their own {name} and {link}.",
    )  # fmt: skip


class MailingForm(MessageForm):
    key = forms.UUIDField(widget=forms.HiddenInput)


class ScheduleForm(MessageForm):
    after_days = forms.IntegerField(label="Days after their last message", min_value=1, max_value=reminders.MOST_DAYS)
    most = forms.IntegerField(
        label="Reminders to each person, at most", min_value=1, max_value=reminders.MOST_REMINDERS,
        help_text="Those that you send by hand count too.",
    )  # fmt: skip
    field_order = ("after_days", "most")


def site_of(request: HttpRequest) -> str:
    return request.build_absolute_uri("/").rstrip("/")


@never_cache
def invitations(request: PageRequest, wave_id: int) -> HttpResponse:
    wave, form = wave_for(request.user, wave_id, EDITORS), ProviderLinkForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            services.add_provider_link(wave_id=wave_id, by=request.user, **form.cleaned_data)
            return redirect("fieldwork:invitations", wave_id)
    context = {
        "wave": wave,
        "form": form,
        "sampled": wave.cases.exclude(selection=None).count(),
        "to_invite": mailings.due(wave, reminder=False).count(),
        "to_remind": mailings.due(wave, reminder=True).count(),
        "mailings": mailings.mailings_of(wave),
        "plan": ReminderPlan.objects.filter(wave=wave).first(),
        "no_mail": "" if mail.is_configured() else mail.NOT_CONFIGURED,
        "provider_links": [
            (each, site_of(request) + provider_path(each)) for each in wave.provider_links.order_by("pk")
        ],
    }
    return render(request, "surveys/fieldwork/invitations.html", context)


def compose(request: PageRequest, wave_id: int, reminder: bool) -> HttpResponse:
    wave = wave_for(request.user, wave_id, EDITORS)
    subject = f"{'Reminder' if reminder else 'Invitation'}: {wave.survey.name}"
    initial = {"key": uuid4(), "subject": subject, "body": _REMINDER if reminder else _INVITATION}
    if (form := MailingForm(posted(request), initial=initial)).is_valid():
        with errors_on(form):
            mailings.start_mailing(
                wave_id=wave_id, by=request.user, site=site_of(request), reminder=reminder, **form.cleaned_data
            )
            return redirect("fieldwork:invitations", wave_id)
    context = {"wave": wave, "form": form, "reminder": reminder, "due": mailings.due(wave, reminder=reminder).count()}
    return render(request, "surveys/fieldwork/mailing.html", context | {"site": site_of(request)})


def schedule(request: PageRequest, wave_id: int) -> HttpResponse:
    wave = wave_for(request.user, wave_id, EDITORS)
    usual = {"after_days": 3, "most": 2, "subject": f"Reminder: {wave.survey.name}", "body": _REMINDER}
    plan = ReminderPlan.objects.filter(wave=wave).first()
    form = ScheduleForm(posted(request), initial={name: getattr(plan, name) for name in usual} if plan else usual)
    if form.is_valid():
        with errors_on(form):
            reminders.schedule_reminders(wave_id=wave_id, by=request.user, site=site_of(request), **form.cleaned_data)
            return redirect("fieldwork:invitations", wave_id)
    return render(request, "surveys/fieldwork/schedule.html", {"wave": wave, "form": form, "site": site_of(request)})


@require_POST
def stop(request: PageRequest, wave_id: int) -> HttpResponse:
    reminders.stop_reminders(wave_id=wave_id, by=request.user)
    return redirect("fieldwork:invitations", wave_id)


@require_POST
def export(request: PageRequest, wave_id: int) -> FileResponse:
    return download(services.personal_links(wave_id=wave_id, by=request.user, site=site_of(request)), "links.csv")


@require_POST
def withdraw(request: PageRequest, link_id: int) -> HttpResponse:
    return redirect("fieldwork:invitations", services.withdraw_link(link_id=link_id, by=request.user).wave_id)
