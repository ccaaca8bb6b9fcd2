"""Long lists: the page and the search words come from the address."""

from typing import TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest

M = TypeVar("M", bound=Model)


def page_of(request: HttpRequest, objects: QuerySet[M], size: int = 30) -> Page[M]:
    """Draw its links with `<c-pager :page="page" />`."""
    return Paginator(objects, size).get_page(request.GET.get("page"))


def search_words(request: HttpRequest) -> list[str]:
    """What was typed into `<c-search />`."""
    return request.GET.get("q", "")[:200].split()[:8]
