"""Creating users and letting them in."""

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from sesame.utils import get_query_string

from samplestats import InputError
from samplewise.accounts.models import Invitation, PasswordReset, Secret, User
from samplewise.audit import trail


@transaction.atomic
def create_user(*, username: str, name: str = "", email: str = "", password: str | None = None) -> User:
    """Without a password, they sign in by a one-time link until they set one."""
    user = User(username=User.normalize_username(username), name=name, email=email)
    user.set_password(password)
    try:
        user.clean_fields()
        with transaction.atomic():
            user.save()
    except ValidationError:
        raise InputError("username", "can have up to 150 letters, digits and @ . + - _ signs, and no spaces.") from None
    except IntegrityError:
        raise InputError("username", f'"{user.username}" is taken. Choose another.') from None
    trail.record("user.created", user, by=None, team=None)
    return user


@transaction.atomic
def set_password(*, by: User, password: str) -> None:
    by.set_password(password)
    by.save(update_fields=["password"])
    revoke(by.resets.all())
    trail.record("user.password_set", by, by=by, team=None)


@transaction.atomic
def recover_account(*, by: User, password: str) -> None:
    """A new password without the old one may follow a theft, so each way in that a thief could have made ends."""
    set_password(by=by, password=password)
    revoke(by.tokens.all(), Invitation.objects.filter(by=by, accepted_by=None), PasswordReset.objects.filter(by=by))
    trail.record("user.recovered", by, by=by, team=None)


@transaction.atomic
def set_profile(*, by: User, name: str, email: str, password: str = "") -> None:
    """Whoever chooses the address can have a new password sent to it, so that takes the `password` in force."""
    if email not in ("", by.email) and by.has_usable_password() and not by.check_password(password):
        problem = "is not right" if password else "is needed to change your e-mail address"
        raise InputError("password", f"{problem}.")
    if email != by.email:
        revoke(by.resets.filter(by=None))  # They were mailed to an address that is no longer theirs.
    by.name, by.email = name, email
    by.save(update_fields=["name", "email"])
    trail.record("user.profile_set", by, by=by, team=None)


def revoke(*secrets: QuerySet[Secret]) -> None:
    for each in secrets:
        each.filter(revoked_at=None).update(revoked_at=timezone.now())


def sign_in_path(user: User) -> str:
    """A path that signs this user in. Any sign-in by them, or a day's wait, ends it."""
    return f"{reverse('accounts:sign_in_by_link')}{get_query_string(user)}"
