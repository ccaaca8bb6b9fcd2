"""What is said of a stored result of one of the library's methods."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.utils import timezone
from django.utils.formats import date_format

import samplestats
from samplewise.methods import reference
from samplewise.methods.forms import settings_in_words


def as_of(moment: datetime, *, unfiltered: str) -> str:
    """A result that the period does not narrow must not seem narrowed, on paper either."""
    when = f"as of {date_format(timezone.localtime(moment), 'DATETIME_FORMAT')}"
    return f"{when}, for all periods" if unfiltered else when


def method_in_words(name: str) -> list[str]:
    if (method := samplestats.find_method(name)) is None:
        return []
    stated = [each for each in reference.paragraphs(method) if each.heading in ("Method", "Reference", "References")]
    return [
        f"{method.title}. {reference.introduction(method)[0]}",
        *(f"{each.heading}: {each.text.replace('`', '')}" for each in stated),
    ]


def settings_of(name: str, params: Mapping[str, Any]) -> list[tuple[str, str]]:
    method = samplestats.find_method(name)
    return settings_in_words(method, params) if method else []
