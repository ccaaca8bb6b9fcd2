"""A person's name or address where someone typed it: in a formula, a setting or a title."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from samplestats.core.columns import level_text
from samplewise.erasure.people import Person, is_distinctive

ERASED = "[erased]"
_FEWEST_DIGITS = 7


@dataclass(frozen=True)
class Mentions:
    texts: Set[str]
    unmistakable: Set[str]
    """A full name, or an address with a number or an @ in it. The rest, such as May or Ely, could mean anything."""

    @classmethod
    def of(cls, person: Person) -> "Mentions":
        known = {*person.names, *person.emails, *person.details, *filter(is_distinctive, person.ids)}
        texts = {text for text in map(str.strip, known) if _may_identify(text)}
        full_names = {name.strip() for name in person.names if " " in name.strip()}
        return cls(texts, {text for text in texts if text in full_names or re.search(r"[\d@]", text)})

    def __bool__(self) -> bool:
        return bool(self.texts)

    @cached_property
    def _patterns(self) -> dict[str, re.Pattern[str]]:
        """The longest first, as it may hold a shorter one."""
        return {text: _pattern(text) for text in sorted(self.texts, key=len, reverse=True)}

    def only(self, texts: Set[str]) -> "Mentions":
        return Mentions(self.texts & texts, self.unmistakable & texts)

    def has_part(self, text: str) -> bool:
        return len(text.strip()) >= 3 and any(text.casefold() in whole.casefold() for whole in self.texts)

    def found_in(self, document: object) -> set[str]:
        """`document` is text, or lists and mappings that hold some."""
        strings = "\n".join(_strings(document))
        return {text for text, pattern in self._patterns.items() if pattern.search(strings)}

    def found_in_table(self, frame: pd.DataFrame) -> set[str]:
        found = self.found_in(list(frame.columns))
        for _, cells in frame.items():
            if cells.dtype.kind in "Oiu":  # Text, and whole numbers such as a phone's.
                found |= self.found_in(list(map(level_text, cells.dropna().unique().tolist())))
        return found

    def scrubbed(self, document: Any) -> Any:
        if isinstance(document, dict):
            return {self.scrubbed(name): self.scrubbed(each) for name, each in document.items()}
        if isinstance(document, list):
            return [self.scrubbed(each) for each in document]
        for text, pattern in self._patterns.items() if isinstance(document, str) else ():
            document = pattern.sub(_as_number if text.isdecimal() else ERASED, document)
        return document


def _as_number(found: re.Match[str]) -> str:
    """A formula may hold a phone number without quotes, and must still be one. In quotes, "0" is part of others'."""
    return ERASED if found.string.endswith(('"', "'", "“"), 0, found.start()) else "0"


def _may_identify(text: str) -> bool:
    """A short number, such as a house's, could be any limit in a formula."""
    return len(text) >= (3 if re.search(r"[^\W\d]", text) else _FEWEST_DIGITS)


def _pattern(text: str) -> re.Pattern[str]:
    """One word counts only alone or in quotes, since bare in a formula it is a column or a function."""
    words = r"\s+".join(map(re.escape, text.split()))
    alone = rf"""(?<![^\n"'“]){words}(?![^\n"'”])""" if text.isalpha() else rf"(?<![\w.]){words}(?!\w)"
    return re.compile(alone, re.IGNORECASE)


def _strings(document: object) -> Iterator[str]:
    if isinstance(document, str):
        yield document
    elif isinstance(document, dict | list | tuple):
        for each in document.items() if isinstance(document, dict) else document:
            yield from _strings(each)
