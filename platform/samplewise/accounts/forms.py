from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.password_validation import validate_password

from samplewise.accounts.models import User
from samplewise.accounts.roles import DUTIES, Role
from samplewise.ui.forms import described


def _new_password(label: str) -> forms.CharField:
    return forms.CharField(
        label=label,
        strip=False,
        max_length=1000,
        validators=[validate_password],
        help_text="At least 10 characters. A few words in a row work well.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": "That user name and password do not match. Check both and try again."
    }

    def clean_username(self) -> str:
        return User.normalize_username(self.cleaned_data["username"])


class JoinForm(forms.Form):
    name = forms.CharField(label="Your name", max_length=150, widget=forms.TextInput({"autocomplete": "name"}))
    username = forms.CharField(
        label="User name",
        max_length=150,
        help_text="What you will sign in with. Your e-mail address will do.",
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
    )
    password = _new_password("Password")


class ForgotForm(forms.Form):
    who = forms.CharField(
        label="User name or e-mail address",
        max_length=254,
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
    )


class ProfileForm(forms.Form):
    name = forms.CharField(
        label="Your name", max_length=150, required=False, widget=forms.TextInput({"autocomplete": "name"})
    )
    email = forms.EmailField(
        label="E-mail address",
        max_length=254,
        required=False,
        help_text="For a forgotten password. Editors and admins are also told here of rejected lots and signals.",
        widget=forms.EmailInput({"autocomplete": "email"}),
    )


class PasswordForm(forms.Form):
    current = forms.CharField(
        label="Current password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )
    password = _new_password("New password")

    def __init__(self, *args: Any, user: User, ask_current: bool) -> None:
        super().__init__(*args)
        self.user = user
        if not ask_current:
            del self.fields["current"]

    def clean_current(self) -> None:
        if not self.user.check_password(self.cleaned_data["current"]):
            raise forms.ValidationError("That is not your current password.")


class TokenForm(forms.Form):
    name = forms.CharField(label="What will use it", max_length=100, help_text="For example: nightly export.")


class TeamForm(forms.Form):
    name = forms.CharField(label="Team name", max_length=100)


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(
        choices=[(role.value, described(role.label, duty)) for role, duty in DUTIES.items()],
        coerce=Role,
        widget=forms.RadioSelect,
    )


class InvitationForm(RoleForm):
    note = forms.CharField(label="Who it is for", max_length=150, required=False, help_text="Only admins see this.")


class MemberForm(RoleForm):
    reason = forms.CharField(max_length=500, required=False, help_text="Kept in the audit trail.")
