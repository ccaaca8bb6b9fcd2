"""Levels as they are named in a sentence."""

from collections.abc import Iterable

from samplestats.core.columns import level_text

_ANSWERS = {"yes", "no", "true", "false"}


def mentions(column: str, levels: Iterable[object]) -> list[str]:
    """A word speaks for itself; a code or an answer needs its column, as in "month 7"."""
    return [
        name if len(name) > 1 and name[0].isalpha() and name.lower() not in _ANSWERS else f"{column} {name}"
        for name in map(level_text, levels)
    ]
