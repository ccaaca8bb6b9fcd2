"""The base of every API view."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeVar, cast

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.pagination import CursorPagination
from rest_framework.response import Response
from rest_framework.utils.serializer_helpers import BindingDict
from rest_framework.views import APIView

from samplestats import InputError
from samplewise.accounts.access import team_for
from samplewise.accounts.models import Team, User
from samplewise.accounts.roles import Roles

T = TypeVar("T")
View = TypeVar("View", bound=Callable[..., Any])
SerializerClass = type[serializers.Serializer[Any]]

MOST_NESTING = 100

_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
_TEAM = "The team's id or name. A member of one team may leave it out."


class InTeam(serializers.Serializer[T]):
    """A body that creates something in a team. `Api.team` reads the field, and `Api.parsed` leaves it out."""

    team = serializers.CharField(required=False, write_only=True, help_text=_TEAM)


class BuiltOnce(serializers.Serializer[T]):
    """For a busy call: making the fields takes longer than using them. They must not depend on the request."""

    @property
    def fields(self) -> BindingDict:
        return _fields_of(type(self))


@cache
def _fields_of(serializer: SerializerClass) -> BindingDict:
    return cast(BindingDict, super(BuiltOnce, serializer()).fields)  # type: ignore[misc]


class Queued(serializers.Serializer[Any]):
    """The reply to work that goes on in a job."""

    id = serializers.IntegerField(help_text="Of the thing that the job makes.")
    job = serializers.IntegerField(source="job_id", help_text="Follow it at `jobs/ID/`.")


class _Pages(CursorPagination):
    ordering = "-id"
    page_size = 100
    page_size_query_param = "limit"
    max_page_size = 1000


class Api(APIView):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def parsed(self, serializer: SerializerClass, data: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """The request's body, or `data`, checked. A field that is not known is refused, as it may be a slip."""
        given = self.request.data if data is None else data
        _refuse_unstorable(given)
        entry = serializer(data=given)
        entry.is_valid(raise_exception=True)
        for name in given.keys() - entry.fields.keys():
            known = ", ".join(each for each, field in entry.fields.items() if not field.read_only)
            raise InputError(name, f"is not a field of this call. It takes: {known}.")
        checked = dict(entry.validated_data)
        if isinstance(entry, InTeam):
            checked.pop("team", None)
        return checked

    def team(self, roles: Roles) -> Team:
        """The team that the query or the body names, if the caller has one of `roles` in it."""
        body = self.request.data if isinstance(self.request.data, Mapping) else {}
        named = str(self.request.query_params.get("team") or body.get("team") or "")
        teams = [place.team for place in self.user.places.values()]
        matches = [team for team in teams if named.casefold() in ("", str(team.pk), team.name.casefold())]
        if len(matches) != 1:
            yours = ", ".join(f"{team.name} ({team.pk})" for team in teams)
            raise InputError("team", f"must be the name or id of one of your teams: {yours}.")
        return team_for(self.user, matches[0].pk, roles)

    def listed(self, objects: QuerySet[Any], serializer: SerializerClass) -> Response:
        """A page of `objects`, newest first."""
        pages = _Pages()
        rows = pages.paginate_queryset(objects, self.request, self)
        return Response(
            {
                "results": serializer(rows, many=True, context={"request": self.request}).data,
                "next": pages.get_next_link(),
            }
        )


def _refuse_unstorable(value: object, field: str | None = None, depth: int = 0) -> None:
    """JSON can spell NUL, which PostgreSQL cannot store, and half a character, which no reply could show."""
    if depth > MOST_NESTING:
        raise InputError(field, f"is nested more than {MOST_NESTING} deep.")
    if isinstance(value, str) and _UNSTORABLE.search(value):
        raise InputError(field or "The body", "holds a null character or half of a surrogate pair. Remove it.")
    if isinstance(value, Mapping):
        for name, item in value.items():
            _refuse_unstorable(name, field)
            _refuse_unstorable(item, field or name, depth + 1)
    elif isinstance(value, list):
        for item in value:
            _refuse_unstorable(item, field, depth + 1)


@cache
def _page_of(serializer: SerializerClass) -> Any:
    fields = {"results": serializer(many=True), "next": serializers.URLField(allow_null=True)}
    return inline_serializer(f"{serializer.__name__.removesuffix('Serializer')}Page", fields)


def lists(serializer: SerializerClass, *, by_team: bool = True) -> Callable[[View], View]:
    """Describes in the schema a call that replies with `Api.listed`."""
    parameters = [OpenApiParameter("limit", int, description="Rows a page: 100 unless given, at most 1,000.")]
    if by_team:
        parameters.append(OpenApiParameter("team", str, description=_TEAM))

    def describe(view: View) -> View:
        name = f"list_{view.__qualname__.split('.')[0].lower()}"
        return extend_schema(operation_id=name, parameters=parameters, responses=_page_of(serializer))(view)

    return describe
