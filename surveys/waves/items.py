"""What published versions say of their questions beyond the codebook, without compiling them."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from surveys.questionnaire.models import Version

Item = dict[str, Any]


def items_of(versions: QuerySet[Version]) -> dict[int, dict[str, Item]]:
    """By version id and name, as they are stored."""
    stored = versions.values_list("pk", "definition__items")
    return {pk: {each["name"]: each for each in _flat(items)} for pk, items in stored}


def _flat(items: list[Item] | None) -> Iterator[Item]:
    for item in items or []:
        yield from [item] if "name" in item else []
        yield from _flat(item.get("items"))
