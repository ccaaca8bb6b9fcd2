"""The four roles, and the sets of them that access functions ask for."""

from django.db.models import TextChoices


class Role(TextChoices):
    VIEWER = "viewer"
    COLLECTOR = "collector"
    EDITOR = "editor"
    ADMIN = "admin"


DUTIES = {
    Role.VIEWER: "Reads dashboards and reports. Sees no single record.",
    Role.COLLECTOR: "Interviews respondents and inspects lots.",
    Role.EDITOR: "Designs, supervises, corrects, analyses and exports.",
    Role.ADMIN: "An editor who also manages the members.",
}

Roles = frozenset[Role]

ADMINS = frozenset({Role.ADMIN})
EDITORS = ADMINS | {Role.EDITOR}
COLLECTORS = EDITORS | {Role.COLLECTOR}
READERS = EDITORS | {Role.VIEWER}
MEMBERS = frozenset(Role)
