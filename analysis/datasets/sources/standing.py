"""A view is a copy of its source, which knows when that has moved on."""

from hashlib import sha256
from typing import Annotated

from pydantic import Field, TypeAdapter

from analysis.datasets.models import Dataset
from analysis.datasets.sources.inspections import InspectionsView
from analysis.datasets.sources.waves import WavesView

View = WavesView | InspectionsView
"""Stored as JSON, so fields may only be added."""
_VIEW: TypeAdapter[View] = TypeAdapter(Annotated[View, Field(discriminator="kind")])


def view_of(dataset: Dataset) -> View | None:
    return _VIEW.validate_python(dataset.view) if dataset.view else None


def mark_of(view: View, team_id: int) -> str:
    return sha256(repr(view.standing(team_id)).encode()).hexdigest()


def is_outdated(dataset: Dataset) -> bool:
    view = view_of(dataset)
    return bool(view and dataset.mark and dataset.mark != mark_of(view, dataset.team_id))
