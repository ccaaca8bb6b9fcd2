"""Ways in: a password, a one-time link, an invitation."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET
from sesame.backends import ModelBackend as LinkBackend

from samplewise import mail
from samplewise.accounts import resets
from samplewise.accounts.current import PageRequest, switch_team
from samplewise.accounts.forms import ForgotForm, JoinForm, PasswordForm, SignInForm
from samplewise.accounts.invitations import accept_invitation, invitation_with, join_as_new_user
from samplewise.accounts.models import User
from samplewise.ui.forms import errors_on, posted

_BACKEND = "django.contrib.auth.backends.ModelBackend"

sign_in = LoginView.as_view(form_class=SignInForm, template_name="accounts/sign_in.html")


class _LockingLinks(LinkBackend):  # type: ignore[misc]
    """Signing in spends the link. The lock makes a second visitor wait for that."""

    def get_user(self, user_id: int) -> User | None:
        return User.objects.select_for_update(no_key=True).filter(pk=user_id, is_active=True).first()


@login_not_required
@require_GET
def sign_in_by_link(request: HttpRequest) -> HttpResponse:
    with transaction.atomic():
        if user := _LockingLinks().authenticate(request, request.GET.get("sesame")):
            login(request, user, backend=_BACKEND)
            request.session["signed_in_by_link"] = True
    if not request.user.is_authenticated:
        messages.error(request, "That sign-in link has been used or has expired.")
        return redirect("accounts:sign_in")
    return redirect("home")


@login_not_required
def forgot(request: HttpRequest) -> HttpResponse:
    form = ForgotForm(posted(request))
    if not (mail.is_configured() and form.is_valid()):
        return render(request, "accounts/forgot.html", {"form": form, "sends_mail": mail.is_configured()})
    resets.ask_by_mail(**form.cleaned_data)
    messages.success(request, "If that account has an e-mail address, a link is on its way to it.")
    return redirect("accounts:sign_in")


@login_not_required
def reset(request: HttpRequest, secret: str) -> HttpResponse:
    link = resets.reset_with(secret)
    form = PasswordForm(posted(request), user=link.user, ask_current=False)
    if not form.is_valid():
        return render(request, "accounts/reset.html", {"form": form, "reset": link})
    login(request, resets.use_link(secret=secret, **form.cleaned_data), backend=_BACKEND)
    messages.success(request, "Your password is set. If you used API tokens, make new ones under Account.")
    return redirect("home")


@login_not_required
def join(request: PageRequest, secret: str) -> HttpResponse:
    invitation = invitation_with(secret)
    form = JoinForm(posted(request), initial={"name": "" if "@" in invitation.note else invitation.note})
    if request.method == "POST" and (request.user.is_authenticated or form.is_valid()):
        with errors_on(form):
            if request.user.is_authenticated:
                member = accept_invitation(secret=secret, by=request.user)
            else:
                member = join_as_new_user(secret=secret, **form.cleaned_data)
                login(request, member.user, backend=_BACKEND)
            switch_team(request, member.team_id)
            return redirect("home")
    return render(request, "accounts/join.html", {"invitation": invitation, "form": form})
