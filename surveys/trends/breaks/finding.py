"""Where a question's wording, choices or mode changed from one wave to the next."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from surveys.trends.breaks.asked import Asked
from surveys.trends.breaks.differences import Difference, in_modes, in_words
from surveys.trends.figures.computing import WaveFacts
from surveys.trends.models import Comparability
from surveys.waves.models import Wave

_NOTABLE_CODE = 0.02
_EXPECTED = 10

Mark = tuple[int, str]
"""The position of the first wave that an editor says was asked differently, and how."""


@dataclass(frozen=True)
class Break:
    before: int
    after: int
    """The waves' positions."""
    differences: list[Difference]
    declared: list[Comparability]
    """The declarations that cover all the differences between them, if there are such."""
    question: str = ""
    """The name of the split or filter question that changed. Empty for the trend's own."""

    @property
    def what(self) -> str:
        what = " and ".join(difference["what"] for difference in self.differences)
        return f"{what} of {self.question}" if self.question else what


@dataclass(frozen=True)
class BreakFinder:
    """For any of some variables over the same waves."""

    waves: Sequence[Wave]
    asked: Mapping[int, Mapping[int, Asked]]
    """By variable id and version id."""
    marks: Mapping[int, Sequence[Mark]]
    declarations: Sequence[Comparability]
    smallest_cell: int
    language: str
    """The one to quote differences in."""

    def of_question(self, variable_id: int, facts: Sequence[WaveFacts]) -> list[Break]:
        steps = pairwise(at for at, each in enumerate(facts) if each["answered"])
        return [found for before, after in steps if (found := self._between(variable_id, facts, before, after))]

    def of_grouping(self, name: str, variable_id: int, facts: Sequence[WaveFacts]) -> list[Break]:
        """Those of a question that splits or filters the trend with these `facts`, which has its own for modes."""
        own = [each.copy() for each in facts]
        for each in own:
            each["answered"], each["modes"] = bool(self._used(variable_id, each["versions"])), {}
        shown = [at for at, each in enumerate(facts) if each["answered"]]
        return [
            replace(found, question=name)
            for found in self.of_question(variable_id, own)
            if shown and shown[0] < found.after and found.before < shown[-1]
        ]

    def changed_within(self, variable_id: int, facts: WaveFacts) -> str:
        """What differs between the versions that one wave's responses used, in words."""
        steps, notable = pairwise(self._used(variable_id, sorted(facts["versions"]))), self._notable(facts["rows"])
        found = {each["what"] for old, new in steps for each in in_words([old], [new], notable)}
        return " and ".join(sorted(found, reverse=True))

    def _between(self, variable_id: int, facts: Sequence[WaveFacts], before: int, after: int) -> Break | None:
        old, new = (self._used(variable_id, facts[at]["versions"]) for at in (before, after))
        notable, others = self._notable(self.waves[after].counted), in_modes(facts[before], facts[after])
        if marked := " ".join(text for at, text in self.marks[variable_id] if before < at <= after):
            others.append(Difference(what="questionnaire", before="", after=marked))
        if not (differences := in_words(old, new, notable) + others):
            return None
        between = (self.waves[before].pk, self.waves[after].pk)
        declared = [
            each
            for each in self.declarations
            if (each.before_id, each.after_id) == between and each.variable_id in (None, variable_id)
        ]
        covered = all(any(difference in each.differences for each in declared) for difference in differences)
        quoted = in_words(old, new, notable, self.language) + others if self.language else differences
        return Break(before, after, quoted, declared if covered else [])

    def _used(self, variable_id: int, versions: Iterable[int]) -> list[Asked]:
        return [self.asked[variable_id][pk] for pk in versions if pk in self.asked[variable_id]]

    def _notable(self, responses: int) -> float:
        return max(self.smallest_cell, _NOTABLE_CODE * responses)


def unchosen(
    facts: Sequence[WaveFacts], breaks: Sequence[Break], smallest_cell: int
) -> Iterator[tuple[int, int, list[str]]]:
    """Each wave in which nobody made some choices that were common in a wave beside it, with that wave and their codes.

    A file without labels, or with one set for all its waves, cannot say that they were not offered. At the other wave's
    rate ten would have made each, which leaves chance under 1 in 20,000 in a simple random sample.
    """
    broken = {
        (each.before, each.after)
        for each in breaks
        if any(d["what"] in ("choices", "questionnaire") for d in each.differences)
    }
    for pair in pairwise(at for at, each in enumerate(facts) if each["answered"]):
        for without, other in () if pair in broken else (pair, pair[::-1]):
            least = max(smallest_cell, _EXPECTED, _EXPECTED * facts[other]["answers"] / facts[without]["answers"])
            common = (code for code, count in facts[other]["choices"].items() if count >= least)
            if codes := [code for code in common if code not in facts[without]["choices"]]:
                yield without, other, codes


def crosses(breaks: Iterable[Break], before: int, after: int) -> Break | None:
    """The first break between two waves that nobody has declared harmless."""
    return next((each for each in breaks if not each.declared and each.before < after and before < each.after), None)
