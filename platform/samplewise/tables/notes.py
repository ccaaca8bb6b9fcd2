"""The sentences that tell the user what the reader did."""

from collections.abc import Sequence

from samplestats.core import wording


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortened(text: str) -> str:
    text = " ".join(text.split())
    return f"{text[:60]}…" if len(text) > 60 else text


def listed(names: Sequence[str]) -> str:
    """`"a", "b" and "c"`, with the rest of a long list only counted."""
    return wording.listed([f'"{shortened(name)}"' for name in names])


class Notes:
    """Collects notes. What was done to several columns is said once."""

    def __init__(self) -> None:
        self._columns: dict[str, list[str]] = {}

    def add(self, sentence: str) -> None:
        self._columns[sentence] = []

    def add_for(self, column: str, deed: str) -> None:
        """`deed` is a sentence without its end, which will be `in "a" and "b".`"""
        self._columns.setdefault(deed, []).append(column)

    def sentences(self) -> list[str]:
        return [f"{text} in {listed(columns)}." if columns else text for text, columns in self._columns.items()]
