"""The tables in which someone may have typed a person's name. Apps register theirs at start-up."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.apps import apps
from django.db.models import BinaryField, Model, Q, QuerySet, TextField
from django.db.models.functions import Cast

from samplewise.erasure.clues import Clues

_MOST_TESTS = 500
"""SQLite refuses a condition that has a thousand."""


@dataclass(frozen=True)
class Place:
    label: str
    """Of its model, in lower case."""
    team: str
    """The path to its team. The rows along it say where one of its own stands."""
    fields: Mapping[str, str]
    """What users call each. `{}` stands for the keys of a mapping that hold the name."""
    titles: bool = False
    """Whether these are the team's own labels, which can lose a name without harm to anyone's data."""
    of_people: bool = False
    """Whether it lists people, among whom part of a name means nothing."""
    only: Q | None = None

    @cached_property
    def model(self) -> type[Model]:
        return apps.get_model(self.label)

    @property
    def rows(self) -> QuerySet[Any]:
        return self.model._default_manager.filter(self.only or Q()).order_by("pk")

    @property
    def owners(self) -> list[str]:
        """The path to its team, without the team."""
        return self.team.split("__")[:-1]

    def likely_rows(self, team_id: int, clues: Iterable[Clues]) -> QuerySet[Any]:
        """The database passes over those that cannot match, which is many times quicker than reading them."""
        rows = self.rows.filter(**{self.team: team_id})
        texts = {f"text{at}": Cast(name, TextField()) for at, name in enumerate(self.fields)}
        holding = [(f"{text}__icontains", needle) for each in clues for needle in each.needles for text in texts]
        binary = any(isinstance(each, BinaryField) and each.name in self.fields for each in self.model._meta.fields)
        if binary or len(holding) > _MOST_TESTS:
            return rows
        likely: QuerySet[Any] = rows.alias(**texts).filter(Q(*holding, _connector=Q.OR))
        return likely

    def read(self, rows: QuerySet[Any]) -> Iterator[tuple[int, dict[str, object]]]:
        for pk, *values in rows.values_list("pk", *self.fields).iterator():
            named = zip(self.fields, values, strict=True)
            yield pk, {name: json.loads(value) if name.endswith("_json") else value for name, value in named}


def texts_in(value: object) -> Iterator[str]:
    """A mapping's keys are left out: they are the product's words, or questions' names."""
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from texts_in(each)
    elif isinstance(value, bytes | memoryview):
        yield bytes(value).decode(errors="replace")
    elif isinstance(value, str | int):
        yield str(value)


PLACES: dict[str, Place] = {}


def add_places(*places: Place) -> None:
    PLACES.update((place.label, place) for place in places)


_IN_TRAIL = {name: f"An entry's {name}" for name in ("subject", "reason", "details")}
TRAIL = Place("audit.entry", "team", _IN_TRAIL, titles=True)
"""It repeats titles, but can never be changed, so it is only searched."""

add_places(
    TRAIL,
    Place("jobs.job", "team", {"title": "A job's title"}, titles=True),
    Place("uploads.upload", "team", {"filename": "A file's name"}, titles=True),
    Place("documents.export", "team", {"filename": "An export's name"}, titles=True),
)
