"""Every route of the site, for tests that must miss none."""

from django.urls import URLResolver, get_resolver


def routes(patterns=None, prefix=""):
    """Each with its view."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = f"{prefix}{each.pattern}"
        yield from routes(each.url_patterns, route) if isinstance(each, URLResolver) else [(route, each.callback)]


def methods_of(view):
    """A view that is a function may do anything with the two methods that a browser sends."""
    if not hasattr(view, "cls"):
        return {"GET", "POST"}
    return {each for each in ("GET", "POST", "PUT", "PATCH", "DELETE") if hasattr(view.cls, each.lower())}
