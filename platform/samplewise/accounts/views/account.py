"""A user's own details, password and API tokens."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from samplewise import mail
from samplewise.accounts import tokens
from samplewise.accounts.current import PageRequest
from samplewise.accounts.forms import PasswordForm, ProfileForm, TokenForm
from samplewise.accounts.users import recover_account, set_password, set_profile
from samplewise.ui.forms import errors_on, posted
from samplewise.ui.shown_once import show_once, shown_once


def profile(request: PageRequest) -> HttpResponse:
    form = ProfileForm(posted(request), user=request.user)
    if form.is_valid():
        with errors_on(form):
            set_profile(by=request.user, **form.cleaned_data)
            messages.success(request, "Your details are saved.")
            return redirect("accounts:profile")
    return render(request, "accounts/profile.html", {"form": form, "sends_mail": mail.is_configured()})


def password(request: PageRequest) -> HttpResponse:
    # A link from whoever runs the server is how a forgotten password gets replaced.
    has_one = request.user.has_usable_password()
    recovering = has_one and request.session.get("signed_in_by_link")
    form = PasswordForm(posted(request), user=request.user, ask_current=has_one and not recovering)
    if not form.is_valid():
        return render(request, "accounts/password.html", {"form": form, "recovering": recovering})
    (recover_account if recovering else set_password)(by=request.user, password=form.cleaned_data["password"])
    update_session_auth_hash(request, request.user)
    request.session.pop("signed_in_by_link", None)
    messages.success(request, f"Your password is set. Sign in as {request.user.username} from now on.")
    return redirect("home")


def api_tokens(request: PageRequest) -> HttpResponse:
    form = TokenForm(posted(request))
    if form.is_valid():
        return show_once(request, tokens.create_token(by=request.user, **form.cleaned_data)[1])
    return shown_once(request, "accounts/tokens.html", {"form": form, "tokens": tokens.tokens_of(request.user)})


@require_POST
def revoke_token(request: PageRequest, token_id: int) -> HttpResponse:
    tokens.revoke_token(token_id=token_id, by=request.user)
    messages.success(request, "The token no longer works.")
    return redirect("accounts:tokens")
