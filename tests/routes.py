"""Every route of the site, for tests that must miss none."""

import re

from django.urls import URLResolver, get_resolver


def routes(patterns=None, prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = f"{prefix}{each.pattern}"
        yield from routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


def path_of(route):
    """The route's address with 1 for every id."""
    return "/" + re.sub(r"<.*?>", "1", re.sub(r"<uuid:.*?>", "00000000-0000-0000-0000-000000000000", route))
