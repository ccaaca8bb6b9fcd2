"""What gives a person away in running text, such as an open answer or a title."""

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from samplewise.erasure.mentions import ERASED, Mentions
from samplewise.erasure.people import Person, Rows, cell_texts

_NO_NAMES = {"mrs", "miss", "prof", "herr", "frau", "van", "von", "der", "den", "del", "the", "and", "not"}


@dataclass(frozen=True)
class Clues:
    """Texts that count as whole words, in any letter case and with any spacing."""

    texts: Set[str]

    @classmethod
    def sure(cls, person: Person) -> "Clues":
        return cls(Mentions.of(person).unmistakable)

    @classmethod
    def possible(cls, person: Person) -> "Clues":
        """The words of their name."""
        words = {word.lower() for name in person.names for word in re.findall(r"[^\W\d_][^\W_]+", name)}
        return cls({word for word in words - _NO_NAMES if len(word) > 2 or not word.isascii()})

    def __bool__(self) -> bool:
        return bool(self.texts)

    @cached_property
    def needles(self) -> set[str]:
        """Any match holds one. JSON escapes none of their letters, and every database can fold them."""
        runs = (re.findall(r"[a-z0-9@.-]+", text.lower()) for text in self.texts)
        return {max(each, key=len, default="") for each in runs}

    @cached_property
    def _by_word(self) -> dict[str, set[str]]:
        """Each under a word that any match of it has, or under a blank if its script may not part words."""
        found: dict[str, set[str]] = {}
        for text in self.texts:
            word = max(_words(text), key=len, default="") if _parts_words(text) else ""
            found.setdefault(word, set()).add(text)
        return found

    def _pattern_for(self, text: str) -> re.Pattern[str]:
        """Only of those that could be in it, so that a person with many ids takes no longer to search for."""
        possible = (clue for word in self._by_word.keys() & {"", *_words(text)} for clue in self._by_word[word])
        longest_first = sorted(possible, key=len, reverse=True)
        return re.compile("|".join(map(_as_words, longest_first)) or "(?!)", re.IGNORECASE)

    def are_in(self, texts: Iterable[str]) -> bool:
        text = "\0".join(texts)
        return bool(self._pattern_for(text).search(text))

    def other_than(self, values: Iterable[str]) -> "Clues":
        taken = set(map(_plain, values))
        return Clues({text for text in self.texts if _plain(text) not in taken})

    def scrubbed(self, text: str) -> str:
        return self._pattern_for(text).sub(ERASED, text)

    def rows_in(self, frame: pd.DataFrame) -> Rows:
        found, kinds = np.zeros(len(frame), bool), "Oiu" if any(map(str.isdecimal, self.texts)) else "O"
        for _, cells in frame.items() if self else ():
            if cells.dtype.kind in kinds:
                codes, texts = cell_texts(cells)
                likely = np.flatnonzero(texts.str.contains("|".join(map(re.escape, self.needles)))).tolist()
                found |= np.isin(codes, [at for at in likely if self.are_in([texts[at]])])
        return found


def _words(text: str) -> list[str]:
    """In capitals, in which Turkish letters too are alike wherever a pattern takes them to be."""
    return re.findall(r"[^\W_]+", text.upper().replace("İ", "I"))


def _parts_words(text: str) -> bool:
    return any(each.isupper() or each.isdigit() for each in text.upper())


def _as_words(text: str) -> str:
    """A file's name may join words with underscores, and a script without capitals may not part them at all."""
    words = r"[\s_]+".join(map(re.escape, text.split()))
    if not _parts_words(text):
        return words
    before = r"[\w.+-]" if "@" in text else r"[^\W_]"
    return rf"(?<!{before}){words}(?![^\W_])"


def _plain(text: str) -> str:
    return " ".join(text.lower().split())
