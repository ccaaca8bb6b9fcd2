"""The home page's panels. Apps add theirs at start-up."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from samplewise.accounts.models import Team, User
from samplewise.accounts.roles import Role, Roles


@dataclass(frozen=True)
class Panel:
    position: int
    roles: Roles
    template: str
    context: Callable[[User, Team], dict[str, Any]]


_panels: list[Panel] = []


def add_panels(*panels: Panel) -> None:
    _panels.extend(panels)


def panels_for(role: Role | None) -> list[Panel]:
    return sorted((panel for panel in _panels if role in panel.roles), key=lambda panel: panel.position)
