"""Where a question's wording, choices or mode changed from one wave to the next."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, TypedDict

from surveys.questionnaire.models import Choice
from surveys.trends.asked import Asked
from surveys.trends.figures import WaveFacts
from surveys.trends.models import Comparability
from surveys.waves.models import Wave
from surveys.waves.spelling import plain_text

_NOTABLE_MODE = 0.1
_SHIFT_OF_MODES = 0.25
_NOTABLE_CODE = 0.02
_EXPECTED = 10


Mark = tuple[int, str]
"""The position of the first wave that an editor says was asked differently, and how."""


class Difference(TypedDict):
    what: Literal["wording", "choices", "mode", "questionnaire"]
    before: str
    after: str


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


def find_breaks(
    variable_id: int,
    waves: Sequence[Wave],
    facts: Sequence[WaveFacts],
    questions: Mapping[int, Asked],
    marks: Sequence[Mark],
    declarations: Sequence[Comparability],
    smallest_cell: int,
) -> list[Break]:
    """`questions` has the variable as each version asks it, by the version's id."""
    breaks = []
    for before, after in pairwise(at for at, each in enumerate(facts) if each["answered"]):
        old, new = ([questions[pk] for pk in facts[at]["versions"] if pk in questions] for at in (before, after))
        notable = max(smallest_cell, _NOTABLE_CODE * waves[after].counted)
        found = [] if old == new else [_wording(old, new), _choices(old, new, notable)]
        found.append(_mode(facts[before], facts[after]))
        if marked := " ".join(text for at, text in marks if before < at <= after):
            found.append(Difference(what="questionnaire", before="", after=marked))
        if differences := [difference for difference in found if difference]:
            between = (waves[before].pk, waves[after].pk)
            declared = [
                each
                for each in declarations
                if (each.before_id, each.after_id) == between and each.variable_id in (None, variable_id)
            ]
            covered = all(any(difference in each.differences for each in declared) for difference in differences)
            breaks.append(Break(before, after, differences, declared if covered else []))
    return breaks


def breaks_in_grouping(
    name: str,
    variable_id: int,
    waves: Sequence[Wave],
    facts: Sequence[WaveFacts],
    questions: Mapping[int, Asked],
    marks: Sequence[Mark],
    declarations: Sequence[Comparability],
    smallest_cell: int,
) -> list[Break]:
    """Those of a question that splits or filters the trend with these `facts`, which has its own for modes."""
    own = [each.copy() for each in facts]
    for each in own:
        each["answered"], each["modes"] = not questions.keys().isdisjoint(each["versions"]), {}
    shown = [at for at, each in enumerate(facts) if each["answered"]]
    return [
        replace(found, question=name)
        for found in find_breaks(variable_id, waves, own, questions, marks, declarations, smallest_cell)
        if shown and shown[0] < found.after and found.before < shown[-1]
    ]


def changed_within(facts: WaveFacts, questions: Mapping[int, Asked], smallest_cell: int) -> str:
    """What differs between the versions that one wave's responses used, in words."""
    used = [questions[pk] for pk in sorted(facts["versions"]) if pk in questions]
    notable = max(smallest_cell, _NOTABLE_CODE * facts["rows"])
    found = (each for old, new in pairwise(used) for each in (_wording([old], [new]), _choices([old], [new], notable)))
    return " and ".join(sorted({each["what"] for each in found if each}, reverse=True))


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


def _wording(old: list[Asked], new: list[Asked]) -> Difference | None:
    """In any language that both have. The default language's wording is the one shown, if that differs too."""
    languages = {name for each in old for name in each.wordings} & {name for each in new for name in each.wordings}
    in_each = (
        _differing(*([each.wordings.get(name, "") for each in side] for side in (old, new)))
        for name in sorted(languages)
    )
    translated = next(filter(None, in_each), None)
    if languages and not translated:
        return None
    return _differing([each.label for each in old], [each.label for each in new]) or translated


def _differing(old: list[str], new: list[str]) -> Difference | None:
    before, after = ({plain_text(text): text for text in side if text} for side in (old, new))
    if before and after and before.keys() != after.keys():
        return Difference(what="wording", before=" / ".join(before.values()), after=" / ".join(after.values()))
    return None


def _choices(old: list[Asked], new: list[Asked], notable: float) -> Difference | None:
    before, after = ({str(choice["code"]): choice for each in side for choice in each.choices} for side in (old, new))

    def only_in(one: dict[str, Choice], other: dict[str, Choice]) -> list[str]:
        kept = {plain_text(choice["label"]) for choice in other.values()}
        return [
            choice["label"] + (f" (code {code})" if plain_text(choice["label"]) in kept else "")
            for code, choice in one.items()
            if (_reworded(choice, other[code]) if code in other else _offered(choice, notable))
        ]

    gone, added = only_in(before, after), only_in(after, before)
    return Difference(what="choices", before=_listed(gone), after=_listed(added)) if gone or added else None


def _reworded(one: Choice, other: Choice) -> bool:
    labels = {plain_text(one["label"]), plain_text(other["label"])}
    unlabelled = any("n" in choice and choice["label"] == str(choice["code"]) for choice in (one, other))
    return len(labels) == 2 and not unlabelled


def _offered(choice: Choice, notable: float) -> bool:
    """A file without labels shows only the answers given, and a rare one may be missing from it by chance."""
    return "n" not in choice or choice["label"] != str(choice["code"]) or choice["n"] >= notable


def _listed(labels: list[str]) -> str:
    return ", ".join(labels[:12]) + (f" and {len(labels) - 12} more" if len(labels) > 12 else "")


def _mode(old: WaveFacts, new: WaveFacts) -> Difference | None:
    """A wave's modes are unknown unless half of its responses record one."""
    before, after = (
        _shares(each["modes"]) if 2 * sum(each["modes"].values()) >= each["rows"] else {} for each in (old, new)
    )
    if not (before and after):
        return None
    gaps = {mode: abs(before.get(mode, 0) - after.get(mode, 0)) for mode in before | after}
    came_or_went = any(gaps[mode] >= _NOTABLE_MODE for mode in before.keys() ^ after.keys())
    if came_or_went or sum(gaps.values()) / 2 >= _SHIFT_OF_MODES:
        return Difference(what="mode", before=_mix(before), after=_mix(after))
    return None


def _shares(counts: Mapping[str, int]) -> dict[str, float]:
    shares: dict[str, float] = {}
    for mode, count in counts.items():
        shares[plain_text(mode)] = shares.get(plain_text(mode), 0) + count / sum(counts.values())
    return shares


def _mix(shares: dict[str, float]) -> str:
    """In tenths, so that a declaration outlasts the next few responses."""
    main = [mode for mode in sorted(shares) if shares[mode] >= _NOTABLE_MODE / 2]
    return ", ".join(mode if len(main) == 1 else f"{mode} (about {round(shares[mode], 1):.0%})" for mode in main)
