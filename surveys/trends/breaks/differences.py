"""What differs in how two waves asked a question: its wording, its choices, or their modes."""

from collections.abc import Mapping
from typing import Literal, TypedDict

from surveys.questionnaire.models import Choice
from surveys.trends.breaks.asked import Side, language_by_language
from surveys.trends.figures.computing import WaveFacts
from surveys.waves.spelling import plain_text

_NOTABLE_MODE = 0.1
_SHIFT_OF_MODES = 0.25


class Difference(TypedDict):
    what: Literal["wording", "choices", "mode", "questionnaire"]
    before: str
    after: str


def in_words(old: Side, new: Side, notable: float, language: str = "") -> list[Difference]:
    """Of wording and of choices, in any language that both have.

    Each is quoted in `language` if it shows there, or else in the default language if it shows there.
    """
    pairs = [] if old == new else list(language_by_language(old, new, language))
    kinds = ((_wording(*pair) for pair in pairs), (_choices(*pair, notable) for pair in pairs))
    return [found for each in kinds if (found := next(filter(None, each), None))]


def _wording(old: Side, new: Side) -> Difference | None:
    before, after = ({plain_text(each.label): each.label for each in side if each.label} for side in (old, new))
    if before and after and before.keys() != after.keys():
        return Difference(what="wording", before=" / ".join(before.values()), after=" / ".join(after.values()))
    return None


def _choices(old: Side, new: Side, notable: float) -> Difference | None:
    before, after = ({str(choice["code"]): choice for each in side for choice in each.choices} for side in (old, new))

    def only_in(one: dict[str, Choice], other: dict[str, Choice]) -> list[str]:
        kept = {plain_text(choice["label"]) for choice in other.values()}
        return [
            label if (label := choice["label"]) and plain_text(label) not in kept else f"{label} (code {code})".strip()
            for code, choice in one.items()
            if (_reworded(choice, other[code]) if code in other else _offered(choice, notable))
        ]

    gone, added = only_in(before, after), only_in(after, before)
    return Difference(what="choices", before=_listed(gone), after=_listed(added)) if gone or added else None


def _reworded(one: Choice, other: Choice) -> bool:
    labels = {plain_text(choice["label"]) for choice in (one, other) if choice["label"]}
    unlabelled = any("n" in choice and choice["label"] == str(choice["code"]) for choice in (one, other))
    return len(labels) == 2 and not unlabelled


def _offered(choice: Choice, notable: float) -> bool:
    """A file without labels shows only the answers given, and a rare one may be missing from it by chance."""
    return "n" not in choice or choice["label"] != str(choice["code"]) or choice["n"] >= notable


def _listed(labels: list[str]) -> str:
    return ", ".join(labels[:12]) + (f" and {len(labels) - 12} more" if len(labels) > 12 else "")


def in_modes(old: WaveFacts, new: WaveFacts) -> list[Difference]:
    """A wave's modes are unknown unless half of its responses record one."""
    before, after = (
        _shares(each["modes"]) if 2 * sum(each["modes"].values()) >= each["rows"] else {} for each in (old, new)
    )
    if not (before and after):
        return []
    gaps = {mode: abs(before.get(mode, 0) - after.get(mode, 0)) for mode in before | after}
    came_or_went = any(gaps[mode] >= _NOTABLE_MODE for mode in before.keys() ^ after.keys())
    if came_or_went or sum(gaps.values()) / 2 >= _SHIFT_OF_MODES:
        return [Difference(what="mode", before=_mix(before), after=_mix(after))]
    return []


def _shares(counts: Mapping[str, int]) -> dict[str, float]:
    shares: dict[str, float] = {}
    for mode, count in counts.items():
        shares[plain_text(mode)] = shares.get(plain_text(mode), 0) + count / sum(counts.values())
    return shares


def _mix(shares: dict[str, float]) -> str:
    """In tenths, so that a declaration outlasts the next few responses."""
    main = [mode for mode in sorted(shares) if shares[mode] >= _NOTABLE_MODE / 2]
    return ", ".join(mode if len(main) == 1 else f"{mode} (about {round(shares[mode], 1):.0%})" for mode in main)
