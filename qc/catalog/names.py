"""Things that people refer to by name, in any letter case."""

from typing import TypeVar

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from qc.catalog.models import Named, Part, Supplier, key_of, tidy
from samplestats import InputError
from samplewise.accounts.models import User
from samplewise.audit import trail

Listed = TypeVar("Listed", Part, Supplier)
N = TypeVar("N", bound=Named)

LONGEST_NAME = 100


def checked_name(name: str, field: str = "name") -> str:
    name = tidy(name)
    if not 0 < len(name) <= LONGEST_NAME or "\0" in name:
        raise InputError(field, f"needs 1 to {LONGEST_NAME} characters.")
    return name


def save_as(thing: Named, name: str) -> None:
    """Save a thing under this name. No two of a team's parts, or of its suppliers, can share one."""
    thing.name, thing.name_key = checked_name(name), key_of(name)
    try:
        with transaction.atomic():
            thing.save()
    except IntegrityError:
        raise InputError(
            "name", f'"{thing.name}" belongs to another {thing._meta.verbose_name}. Choose another.'
        ) from None


def named(model: type[Listed], name: str, *, team_id: int, by: User) -> Listed:
    """The team's part or supplier of that name, created on first use."""
    noun = model.__name__.lower()
    defaults = {"name": checked_name(name, noun)}
    thing, new = model.objects.get_or_create(team_id=team_id, name_key=key_of(name), defaults=defaults)
    if new:
        trail.record(f"{noun}.created", thing, by=by, team=team_id)
    return thing


def matching(things: QuerySet[N], words: list[str]) -> QuerySet[N]:
    for word in words:
        things = things.filter(name_key__contains=key_of(word))
    return things
