"""The sidebar. Apps add their entries at start-up, and each user sees those that their role can open."""

from dataclasses import dataclass
from typing import Literal, get_args

from django.urls import reverse

from samplewise.accounts.roles import ADMINS, EDITORS, Role, Roles

Section = Literal["", "Surveys", "Inspection", "Analysis", "Team"]


@dataclass(frozen=True)
class Entry:
    section: Section
    label: str
    icon: str
    """The name of a Lucide icon."""
    view: str
    roles: Roles
    also: tuple[str, ...] = ()
    """Other path prefixes under which this entry is the current one."""


@dataclass(frozen=True)
class Link:
    entry: Entry
    path: str
    current: bool


_entries = [
    Entry("Team", "Members", "users", "accounts:members", ADMINS),
    Entry("Team", "Jobs", "activity", "jobs:list", EDITORS),
    Entry("Team", "Audit trail", "scroll-text", "audit:trail", EDITORS),
    Entry("Team", "Status", "heart-pulse", "status", ADMINS),
]


def add_entries(*entries: Entry) -> None:
    _entries.extend(entries)


def sections_for(role: Role, path: str) -> list[tuple[Section, list[Link]]]:
    paths = {entry: reverse(entry.view) for entry in _entries if role in entry.roles}
    matches = [
        (prefix, entry)
        for entry, own in paths.items()
        for prefix in (own, *entry.also)
        if path == prefix or (prefix != "/" and path.startswith(prefix))
    ]
    current = max(matches, key=lambda match: len(match[0]))[1] if matches else None
    links = [Link(entry, own, entry is current) for entry, own in paths.items()]
    sections = [(name, [link for link in links if link.entry.section == name]) for name in get_args(Section)]
    return [(name, links) for name, links in sections if links]
