from uuid import uuid4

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
from surveys.fieldwork.invitations.forms import MailingForm, ProviderLinkForm, ScheduleForm, last_message
from surveys.fieldwork.invitations.models import ReminderPlan
from surveys.waves.access import wave_for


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
    form = MailingForm(posted(request), wave=wave, like=last_message(wave, reminder=reminder), key=uuid4())
    if form.is_valid():
        with errors_on(form):
            mailings.start_mailing(
                wave_id=wave_id, by=request.user, site=site_of(request), reminder=reminder, **form.given
            )
            return redirect("fieldwork:invitations", wave_id)
    context = {"wave": wave, "form": form, "reminder": reminder, "due": mailings.due(wave, reminder=reminder).count()}
    return render(request, "surveys/fieldwork/mailing.html", context | {"site": site_of(request)})


def schedule(request: PageRequest, wave_id: int) -> HttpResponse:
    wave = wave_for(request.user, wave_id, EDITORS)
    plan = ReminderPlan.objects.filter(wave=wave).first()
    pace = {"after_days": plan.after_days, "most": plan.most} if plan else {"after_days": 3, "most": 2}
    form = ScheduleForm(posted(request), wave=wave, like=plan or last_message(wave, reminder=True), **pace)
    if form.is_valid():
        with errors_on(form):
            reminders.schedule_reminders(wave_id=wave_id, by=request.user, site=site_of(request), **form.given)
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
