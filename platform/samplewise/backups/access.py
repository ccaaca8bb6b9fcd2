"""Who gets in after a restore. A backup alone would let back in whoever has been shut out since it was made.

So a password, role, token or link works afterwards only as far as it is known to have worked just before.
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


def limit_access(later: Access | None) -> Counter[str]:
    """To what a later state of the site allowed, or to nothing. Counts what it changed, by what that is called."""
    Session.objects.all().delete()
    ended = sum(_end_all_but(later.secrets if later else set(), kind) for kind in _passes())
    passwords = sum(_carry_account(user, later) for user in User.objects.all())
    members = sum(_carry_role(each, later) for each in Membership.objects.select_related("user")) if later else 0
    return Counter(passes=ended, passwords=passwords, members=members)


def _passes() -> list[Pass]:
    revoked = {"revoked_at": timezone.now()}
    return PASSES + [
        Pass(model, secret, {"revoked_at": None} | ({"accepted_by": None} if model is Invitation else {}), revoked)
        for model in apps.get_models()
        for base, secret in ((Secret, "digest"), (PublicLink, "secret"))
        if issubclass(model, base)
    ]


def _end_all_but(kept: set[object], kind: Pass) -> int:
    ended = [pk for pk, secret in kind.open_rows().values_list("pk", kind.secret) if secret not in kept]
    return sum(kind.open_rows().filter(pk=pk).update(**kind.once_ended) for pk in ended)


def _carry_account(user: User, later: Access | None) -> bool:
    """Whether a password that they had in the backup no longer works."""
    before = user.has_usable_password() and user.password
    if later and user.pk in later.accounts:
        vars(user).update(zip(_ACCOUNT, later.accounts[user.pk], strict=True))
    else:
        user.lock()
    user.save(update_fields=_ACCOUNT)
    return bool(before) and before != user.password


def _carry_role(member: Membership, later: Access) -> bool:
    role = later.roles.get((member.team_id, member.user_id))
    if role is None:
        end_membership(member, by=None, reason=_REASON)
    elif role != member.role:
        set_role(team=member.team, user=member.user, role=role, by=None, reason=_REASON)
    return role != member.role
