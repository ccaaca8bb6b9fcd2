import re
from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.password_validation import validate_password

from samplewise import mail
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


def _own_address() -> forms.EmailField:
    return forms.EmailField(
        label="E-mail address",
        max_length=254,
        required=False,
        help_text="For a forgotten password. Editors and admins are also told here of rejected lots and signals.",
        widget=forms.EmailInput({"autocomplete": "email"}),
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
    email = _own_address()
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
    email = _own_address()
    password = forms.CharField(
        label="Your password",
        required=False,
        strip=False,
        help_text="Needed only for a new e-mail address.",
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, data: Any, *, user: User) -> None:
        super().__init__(data, initial={"name": user.name, "email": user.email})
        if not user.has_usable_password():
            del self.fields["password"]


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
    MOST = 50
    """Their links reach the next page in a cookie."""

    people = forms.CharField(
        label="Names or e-mail addresses",
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"rows": 3, "autocapitalize": "none", "spellcheck": "false"}),
    )
    field_order = ["people", "role"]

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.fields["people"].help_text = "One person to a line. " + (
            "An address is mailed its link, and for a name you get one to pass on."
            if mail.is_configured()
            else "You get a link for each to pass on, as this site sends no mail."
        )

    def clean_people(self) -> list[tuple[str, str]]:
        people = list(
            dict.fromkeys(each for line in self.cleaned_data["people"].splitlines() for each in _people(line))
        )
        if len(people) > self.MOST:
            raise forms.ValidationError(f"That is {len(people)} people. Invite up to {self.MOST} at a time.")
        return people or [("", "")]


def _people(line: str) -> Iterator[tuple[str, str]]:
    """Names and addresses as mail programs and spreadsheets copy them: `Ada Berg <ada@example.org>; bo@example.org`."""
    *pairs, after = re.split(r"(?<![^\s,;<>])([^\s,;<>@]*@[^\s,;<>]*)", line)
    if not pairs and line.strip():
        yield line.strip()[:150], ""
    for before, address in zip(pairs[::2], pairs[1::2], strict=True):
        if not mail.is_address(address):
            raise forms.ValidationError(f"“{address[:80]}” is not an e-mail address. Write it like ada@example.org.")
        name = before + after if len(pairs) == 2 else before
        yield " ".join(name.strip(' \t,;<>"').split())[:150], address


class MemberForm(RoleForm):
    reason = forms.CharField(max_length=500, required=False, help_text="Kept in the audit trail.")
