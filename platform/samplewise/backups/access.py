"""Who gets in after a restore. A backup alone would let back in whoever has been shut out since it was made.

So where a later state of the site is known, a password, role, token or link works only as far as it did there.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.apps import apps
from django.contrib.sessions.models import Session
from django.db.models import Model, QuerySet
from django.utils import timezone

from samplewise.accounts.models import Invitation, Membership, Secret, User
from samplewise.accounts.teams import end_membership, set_role
from samplewise.links import PublicLink

_ACCOUNT = ("password", "email", "last_login")
"""A sign-in link is spent by changing `last_login`."""
_REASON = "As it was just before a restore"


@dataclass(frozen=True)
class Pass:
    """A kind of row that admits whoever has its secret."""

    model: type[Model]
    secret: str
    """The field that tells one secret from another."""
    while_open: Mapping[str, object]
    once_ended: Mapping[str, object]

    def open_rows(self) -> QuerySet[Any]:
        return self.model._base_manager.filter(**self.while_open)


PASSES: list[Pass] = []
"""Apps add those at start-up that are neither a `Secret` nor a `PublicLink`."""


@dataclass(frozen=True)
class Access:
    accounts: dict[int, list[object]]
    roles: dict[tuple[int, int], str]
    """By team and user."""
    secrets: set[object]


def access_now() -> Access:
    return Access(
        {pk: account for pk, *account in User.objects.values_list("pk", *_ACCOUNT)},
        {(team, user): role for team, user, role in Membership.objects.values_list("team", "user", "role")},
        {secret for kind in _passes() for secret in kind.open_rows().values_list(kind.secret, flat=True)},
    )


def carry_over(later: Access) -> Counter[str]:
    """Counts the `passwords`, `members` and `passes` that it changed."""
    passes = _end_passes(but=later.secrets)
    passwords = sum(_carry_account(user, later) for user in User.objects.filter(pk__in=later.accounts))
    members = sum(_carry_role(each, later) for each in Membership.objects.select_related("user"))
    return Counter(passes=passes, passwords=passwords, members=members)


def end_all() -> Counter[str]:
    """For after a theft. Counts the `passwords` and `passes` that it ended."""
    users = list(User.objects.all())
    passwords = sum(user.has_usable_password() for user in users)
    for user in users:
        user.lock()
    User.objects.bulk_update(users, ["password"])
    return Counter(passes=_end_passes(but=set()), passwords=passwords)


def _passes() -> list[Pass]:
    revoked = {"revoked_at": timezone.now()}
    return PASSES + [
        Pass(model, secret, {"revoked_at": None} | ({"accepted_by": None} if model is Invitation else {}), revoked)
        for model in apps.get_models()
        for base, secret in ((Secret, "digest"), (PublicLink, "secret"))
        if issubclass(model, base)
    ]


def _end_passes(*, but: set[object]) -> int:
    """Sessions end too, as nothing records which were signed out."""
    Session.objects.all().delete()
    return sum(
        kind.open_rows().filter(pk=pk).update(**kind.once_ended)
        for kind in _passes()
        for pk, secret in kind.open_rows().values_list("pk", kind.secret)
        if secret not in but
    )


def _carry_account(user: User, later: Access) -> bool:
    """Whether their password has changed."""
    before = user.password
    vars(user).update(zip(_ACCOUNT, later.accounts[user.pk], strict=True))
    user.save(update_fields=_ACCOUNT)
    return before != user.password


def _carry_role(member: Membership, later: Access) -> bool:
    role = later.roles.get((member.team_id, member.user_id))
    if role is None:
        end_membership(member, by=None, reason=_REASON)
    elif role != member.role:
        set_role(team=member.team, user=member.user, role=role, by=None, reason=_REASON)
    return role != member.role
