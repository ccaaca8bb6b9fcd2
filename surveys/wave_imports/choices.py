"""Finding the choices that a cell names: by code, by label in any language, or by both."""

import re
from collections.abc import Collection, Iterable, Iterator

from django.utils.text import Truncator

from samplestats.core.parameters import suggest
from surveys import logic
from surveys.logic.form.texts import OUTPUT
from surveys.logic.reading import Unreadable, plain_digits
from surveys.wave_imports.report import ChoicesAs

Words = tuple[str, ...]
_JOINERS = ("and", "&", "+")


class Choices:
    def __init__(self, variable: logic.Variable) -> None:
        self.several = variable.kind != "select_one"
        self.codes = dict.fromkeys(choice.name for choice in variable.choices)
        labels = [(OUTPUT.sub("…", text), choice.name) for choice in variable.choices for text in choice.label.values()]
        by_code = _index((code, code) for code in self.codes)
        by_label = _index(labels)
        both = _index(
            (text, code)
            for label, code in labels
            for text in (f"{code} {label}", f"{code}. {label}", f"{code} - {label}", f"{label} {code}")
        )
        self._readings = {"codes": both | by_label | by_code, "labels": both | by_code | by_label}
        self._only: dict[ChoicesAs, Collection[Words]] = {"codes": by_code.keys(), "labels": by_label.keys()}
        first = (logic.wording(choice.label, "") or choice.name for choice in variable.choices[:100])
        self._hints = [Truncator(OUTPUT.sub("…", label)).chars(40) for label in first]
        self._longest = max(map(len, self._readings["codes"]), default=0)

    def written_as(self, cells: Collection[str]) -> ChoicesAs | None:
        """None if a cell is one choice's code and another's label, and the rest of the column does not tell which."""
        found = {
            reading: [pick for cell in cells for pick in self._picks(cell, reading)] for reading in ("codes", "labels")
        }
        if all(self._readings["codes"].get(pick) == self._readings["labels"].get(pick) for pick in found["codes"]):
            return "codes"
        fitting = [reading for reading, own in self._only.items() if all(pick in own for pick in found[reading])]
        return fitting[0] if len(fitting) == 1 else None

    def read(self, cell: str, reading: ChoicesAs) -> str | list[str]:
        exact = cell.split() if self.several else [cell]
        if reading == "codes" and all(code in self.codes for code in exact):
            return exact if self.several else cell
        codes: list[str] = []
        for pick in self._picks(cell, reading):
            if not (found := self._readings[reading].get(pick)):
                text = (" ".join(pick) if self.several else cell)[:60]
                raise Unreadable(f"“{text}” is not a choice. {suggest(text, self._hints)}")
            if len(found) > 1:
                raise Unreadable(f"“{cell[:60]}” fits several choices. Write its code: {', '.join(sorted(found)[:9])}.")
            codes += found
        return codes if self.several else codes[0]

    def _picks(self, cell: str, reading: str) -> Iterator[Words]:
        """A label may hold spaces and commas itself, so the longest run of words that is a choice is taken."""
        known = self._readings[reading]
        if not self.several:
            yield _words(cell)
            return
        pieces = [_words(piece) for piece in re.split("[;|\n]", cell)]
        for words in pieces if all(piece in known for piece in pieces) else [_words(cell)]:
            at = 0
            while at < len(words):
                size = next((n for n in range(self._longest, 0, -1) if words[at : at + n] in known), 1)
                if (pick := words[at : at + size]) in known or pick[0] not in _JOINERS:
                    yield pick
                at += size


def _words(text: str) -> Words:
    """Whatever the letter case, the spacing and the brackets, and whether a number is written 1, 01 or 1.0."""
    words = re.findall(r"""[^\s;,|/:=()\[\]"]+""", plain_digits(text).casefold())
    return tuple(re.sub(r"^0*(\d+)(\.0+)?$", r"\1", word) for word in words) or (text,)


def _index(texts: Iterable[tuple[str, str]]) -> dict[Words, set[str]]:
    index: dict[Words, set[str]] = {}
    for text, code in texts:
        index.setdefault(_words(text), set()).add(code)
    return index
